/** The result of every `register` call. */
export interface Registration {
  /** The registered ids, for the plugin's load report. */
  names: string[];
  /** Describes each part that was accepted but has no effect, for the load report. */
  warnings?: string[];
  /** The members that the host does not read, such as `channel irc.directory`. They are listed, but not logged. */
  ignored?: string[];
  /** Undoes the registration. A second call has no effect. */
  remove(): void;
}

/** Entries by unique id, in registration order. */
export class Registry<Entry> {
  readonly #records = new Map<string, { entry: Entry }>();
  readonly #createDuplicateError: (id: string, existing: Entry) => Error;

  constructor(createDuplicateError: (id: string, existing: Entry) => Error) {
    this.#createDuplicateError = createDuplicateError;
  }

  /** Adds `entry`. Throws the result of `createDuplicateError` if `id` is already registered. */
  register(id: string, entry: Entry): Registration {
    const existing = this.#records.get(id);
    if (existing) throw this.#createDuplicateError(id, existing.entry);
    const record = { entry };
    this.#records.set(id, record);
    return {
      names: [id],
      remove: () => {
        if (this.#records.get(id) === record) this.#records.delete(id);
      },
    };
  }

  get(id: string): Entry | undefined {
    return this.#records.get(id)?.entry;
  }

  has(id: string): boolean {
    return this.#records.has(id);
  }

  listIds(): string[] {
    return [...this.#records.keys()];
  }

  list(): Entry[] {
    return Array.from(this.#records.values(), ({ entry }) => entry);
  }
}
