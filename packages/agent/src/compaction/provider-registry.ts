import { type Registration, Registry, trimToUndefined } from "@oc/core";
import type { CompactionProvider } from "../compaction-types.ts";
import { createRegistrationError } from "../errors.ts";

export class CompactionProviderRegistry {
  readonly #providers = new Registry<CompactionProvider>((id) =>
    createRegistrationError(`The compaction provider id "${id}" is taken`),
  );

  /** Implements `api.registerCompactionProvider`. Throws `AGENT_REGISTRATION_INVALID` if it is malformed or its id is taken. */
  register(provider: CompactionProvider): Registration {
    const id = trimToUndefined(provider?.id);
    if (!id || typeof provider.summarize !== "function")
      throw createRegistrationError("A compaction provider needs an id and a summarize function");
    return this.#providers.register(id, provider);
  }

  get(id: string): CompactionProvider | undefined {
    return this.#providers.get(id);
  }
}
