import { getErrorMessage, type Registration } from "@oc/core";

const KINDS = [
  "tools",
  "hooks",
  "harnesses",
  "cliBackends",
  "contextEngines",
  "compactionProviders",
  "channels",
  "commands",
  "services",
  "providers",
  "speechProviders",
  "mediaUnderstandingProviders",
  "imageGenerationProviders",
  "videoGenerationProviders",
  "musicGenerationProviders",
  "webSearchProviders",
  "memory",
  "mcpResolvers",
  "gatewayMethods",
  "httpRoutes",
  "nodeCommands",
  "nodePolicies",
  "cliCommands",
  "lifecycles",
  "toolPolicies",
  "toolResultMiddleware",
  "toolMetadata",
  "textTransforms",
  "sessionExtensions",
  "sessionActions",
  "uiDescriptors",
  "eventSubscriptions",
] as const;

export type RegisteredKind = (typeof KINDS)[number];

/** The result of `host.load`. */
export interface LoadReport {
  id: string;
  /** Each skipped registration and unsupported feature, with the reason. */
  warnings: string[];
  /** The names that the plugin registered, by kind. */
  registered: Record<RegisteredKind, string[]>;
  /** The imported SDK names that are no-op stubs (`inert`), or that throw `PLUGIN_SDK_UNSUPPORTED` (`missing`). */
  unsupported: Record<"inert" | "missing", string[]>;
  /** The members of registrations that the host does not read. */
  ignored: string[];
}

type Disposer = (reason: "disable" | "restart") => Promise<void>;

/** Tracks one plugin's registrations, for its load report and to undo them. */
export class Registrations {
  readonly report: LoadReport;
  readonly #removers = new Set<() => void>();
  readonly #log: (message: string) => void;
  #acceptsRegistrations = true;
  #disposer: Disposer | undefined;

  constructor(id: string, log: (message: string) => void) {
    this.report = {
      id,
      warnings: [],
      unsupported: { inert: [], missing: [] },
      ignored: [],
      registered: Object.fromEntries(KINDS.map((kind) => [kind, [] as string[]])) as LoadReport["registered"],
    };
    this.#log = log;
  }

  readonly warn = (message: string): void => {
    if (this.report.warnings.includes(message)) return;
    this.report.warnings.push(message);
    this.#log(message);
  };

  /** Wraps `register` as an `api.register*` method. An error becomes a warning, and affects no other registration. */
  createMethod<Args extends unknown[]>(
    kind: RegisteredKind,
    register: (...args: Args) => Registration,
  ): (...args: Args) => void {
    return (...args) => {
      try {
        if (!this.#acceptsRegistrations) throw new Error("register() had already returned");
        const { names, warnings = [], ignored = [], remove } = register(...args);
        this.report.ignored.push(...ignored);
        this.report.registered[kind].push(...names);
        this.#removers.add(remove);
        for (const warning of warnings) this.warn(warning);
      } catch (error) {
        this.warn(`Skipped one of the plugin's ${kind}: ${getErrorMessage(error)}`);
      }
    };
  }

  /** Wraps `subscribe` so that `undo` removes its listeners. */
  trackSubscriptions<Listener>(subscribe: (listener: Listener) => () => void): (listener: Listener) => () => void {
    return (listener) => {
      const unsubscribe = subscribe(listener);
      this.#removers.add(unsubscribe);
      return () => {
        this.#removers.delete(unsubscribe);
        unsubscribe();
      };
    };
  }

  /** Makes `undo` call `callback`. */
  onUndo(callback: () => void): void {
    this.#removers.add(callback);
  }

  /** Sets the function that `dispose` calls. */
  onDispose(disposer: Disposer): void {
    this.#disposer = disposer;
  }

  /** Runs the plugin's own cleanup callbacks. Call it before `undo`, while the runtime is open. */
  async dispose(reason: Parameters<Disposer>[0]): Promise<void> {
    await this.#disposer?.(reason);
  }

  seal(): void {
    this.#acceptsRegistrations = false;
  }

  undo(): void {
    for (const remove of [...this.#removers].reverse()) remove();
    this.#removers.clear();
  }
}
