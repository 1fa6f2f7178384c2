import { createListeners, type Logger, omitUndefined, trimToUndefined } from "@oc/core";

export interface ContextKey {
  channelId: string;
  /** An absent account is a distinct key, not a wildcard. */
  accountId?: string | null;
  capability: string;
}

export interface ContextEvent {
  type: "registered" | "unregistered";
  key: ContextKey;
  context?: unknown;
}

/** Live objects, such as a client, that one plugin shares with the others in this process. */
export interface RuntimeContexts {
  /**
   * Registers `context` until `dispose` or `abortSignal`. It replaces an earlier one, whose `dispose` becomes a no-op.
   */
  register(params: ContextKey & { context: unknown; abortSignal?: AbortSignal }): { dispose(): void };
  /** Returns the context that is currently registered under `key`. */
  get<Context = unknown>(key: ContextKey): Context | undefined;
  /** Subscribes to later events that match the given key fields. Returns the function that unsubscribes. */
  watch(params: Partial<ContextKey> & { onEvent(event: ContextEvent): void }): () => void;
}

const normalizeKey = ({ channelId, accountId, capability }: Partial<ContextKey>): Partial<ContextKey> =>
  omitUndefined({
    channelId: trimToUndefined(channelId),
    accountId: trimToUndefined(accountId),
    capability: trimToUndefined(capability),
  });

export function createRuntimeContexts(logger: Logger): RuntimeContexts {
  const entries = new Map<string, { context: unknown }>();
  const listeners = createListeners<ContextEvent>("channel runtime contexts", logger);

  return {
    register({ context, abortSignal, ...keyFields }) {
      const key = normalizeKey(keyFields) as ContextKey;
      if (!key.channelId || !key.capability || abortSignal?.aborted) return { dispose() {} };
      const id = JSON.stringify(key);
      const entry = { context };
      function dispose(): void {
        abortSignal?.removeEventListener("abort", dispose);
        if (entries.get(id) !== entry) return;
        entries.delete(id);
        listeners.emit({ type: "unregistered", key });
      }
      entries.set(id, entry);
      abortSignal?.addEventListener("abort", dispose);
      listeners.emit({ type: "registered", key, context });
      return { dispose };
    },
    get: <Context>(key: ContextKey) => entries.get(JSON.stringify(normalizeKey(key)))?.context as Context | undefined,
    watch(params) {
      const filters = Object.entries(normalizeKey(params)) as [keyof ContextKey, string][];
      return listeners.add(
        (event) => filters.every(([field, value]) => event.key[field] === value) && params.onEvent(event),
      );
    },
  };
}
