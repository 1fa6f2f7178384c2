import { type Clock, getErrorMessage, type Logger, withTimeout } from "@oc/core";

const CLEANUP_TIMEOUT_MS = 5000;

/** `disable`: the plugin is unloaded. `restart`: the host closes, and all stored state is kept. */
export type CleanupReason = "reset" | "delete" | "disable" | "restart";

/** The argument of a `cleanup` callback. `sessionKey` is set for `reset` and `delete`. */
export interface CleanupContext {
  reason: CleanupReason;
  sessionKey?: string;
}

interface CleanupEntry {
  pluginId: string;
  /** Identifies the callback in the log. */
  name: string;
  cleanup(context: CleanupContext): unknown;
}

/** The callbacks that plugins receive when a session ends, or when they are unloaded. */
export class PluginCleanups {
  readonly #entries = new Set<CleanupEntry>();
  readonly #clock: Clock;
  readonly #logger: Logger;

  constructor(clock: Clock, logger: Logger) {
    this.#clock = clock;
    this.#logger = logger;
  }

  /** Returns the function that removes `entry`. */
  add(entry: CleanupEntry): () => void {
    this.#entries.add(entry);
    return () => void this.#entries.delete(entry);
  }

  /** Calls every callback concurrently, and waits up to 5 s. A failure is logged. */
  async runForSession(sessionKey: string, reason: "reset" | "delete"): Promise<void> {
    await Promise.all([...this.#entries].map((entry) => this.#callCleanup(entry, { reason, sessionKey })));
  }

  /** Removes and calls the callbacks of `pluginId`, last added first, and waits up to 5 s. A failure is logged. */
  async runForPlugin(pluginId: string, reason: "disable" | "restart"): Promise<void> {
    const entries = [...this.#entries].filter((entry) => entry.pluginId === pluginId).reverse();
    for (const entry of entries) this.#entries.delete(entry);
    await Promise.all(entries.map((entry) => this.#callCleanup(entry, { reason })));
  }

  async #callCleanup({ pluginId, name, cleanup }: CleanupEntry, context: CleanupContext): Promise<void> {
    try {
      await withTimeout(this.#clock, CLEANUP_TIMEOUT_MS, cleanup(context));
    } catch (error) {
      this.#logger.warn(`The cleanup of ${name} of the plugin ${pluginId} failed: ${getErrorMessage(error)}`);
    }
  }
}
