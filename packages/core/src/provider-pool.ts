import { type Clock, systemClock } from "./async/clock.ts";
import type { MaybePromise } from "./async/steps.ts";
import { raceWithSignal } from "./async/timeout.ts";
import { OcError } from "./errors.ts";
import { type Registration, Registry } from "./registration.ts";
import { normalizeId } from "./values/strings.ts";

export interface NamedProvider {
  id: string;
  aliases?: readonly string[];
}

export interface ProviderAttempt {
  /** The provider's name in the timeout error. */
  name: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface ProviderPoolDeps<Provider> {
  /** Default providers. A registered provider with the same id overrides one. */
  builtIn?: readonly Provider[];
  clock?: Clock;
}

/** The providers of one kind, such as speech or search. The service that owns the pool selects among them. */
export interface ProviderPool<Provider> {
  /** Throws `PROVIDER_INVALID` if `provider` lacks an id or a required method, or its id is already registered. */
  register(provider: Provider): Registration;
  /** Looks `name` up as an id, then as an alias, ignoring case and outer white space. */
  find(name: string | undefined): Provider | undefined;
  /** Sorted by `getRank`, with unranked providers last, and then by id. Registration order has no effect. */
  list(getRank?: (provider: Provider) => number | undefined): Provider[];
  /** Runs `work`. Rejects and aborts its signal at `timeoutMs` (`PROVIDER_TIMEOUT`), on `signal` or on `close()`. */
  attempt<T>(attempt: ProviderAttempt, work: (signal: AbortSignal) => MaybePromise<T>): Promise<T>;
  /** Aborts current and future attempts with `PROVIDER_CLOSED`. */
  close(): void;
}

const createInvalidProviderError = (message: string): OcError => new OcError("PROVIDER_INVALID", message);

/**
 * Creates a pool whose `register` rejects a provider that lacks one of `requiredMethods`. If `optionalMethods` is set,
 * it reports each method that is in neither list as ignored.
 */
export function createProviderPool<Provider extends NamedProvider>(
  { builtIn = [], clock = systemClock }: ProviderPoolDeps<Provider>,
  requiredMethods: readonly (keyof Provider & string)[] = [],
  optionalMethods?: readonly string[],
): ProviderPool<Provider> {
  const registry = new Registry<Provider>((id) =>
    createInvalidProviderError(`The provider ${id} is already registered`),
  );
  const closeController = new AbortController();

  function listProviders(getRank?: (provider: Provider) => number | undefined): Provider[] {
    const providers = [...builtIn.filter(({ id }) => !registry.has(id)), ...registry.list()];
    const getSortKey = (provider: Provider): number => getRank?.(provider) ?? Number.MAX_SAFE_INTEGER;
    return providers.sort((a, b) => getSortKey(a) - getSortKey(b) || (normalizeId(a.id) < normalizeId(b.id) ? -1 : 1));
  }

  return {
    list: listProviders,

    register(provider) {
      const id = normalizeId(provider?.id);
      if (!id) throw createInvalidProviderError("A provider needs an id");
      const missingMethod = requiredMethods.find((method) => typeof provider[method] !== "function");
      if (missingMethod) throw createInvalidProviderError(`The provider ${id} needs a ${missingMethod} method`);
      if (!Array.isArray(provider.aliases ?? [])) {
        throw createInvalidProviderError(`The aliases of ${id} must be a list`);
      }
      const registration = registry.register(id, provider);
      const calledMethods = new Set([...requiredMethods, ...(optionalMethods ?? Object.keys(provider))]);
      const ignored = Object.entries(provider)
        .filter(([name, value]) => typeof value === "function" && !calledMethods.has(name))
        .map(([name]) => `provider ${id}.${name}`);
      return { ...registration, ignored };
    },

    find(name) {
      const requestedId = normalizeId(name);
      const providers = listProviders();
      return (
        providers.find(({ id }) => normalizeId(id) === requestedId) ??
        providers.find(({ aliases }) => aliases?.map(normalizeId).includes(requestedId))
      );
    },

    async attempt({ name, timeoutMs, signal: callerSignal }, work) {
      const timeoutController = new AbortController();
      // Not a `LinkedAbort`: a stream that `work` returns must follow these signals after this call has settled.
      const signal = AbortSignal.any([
        timeoutController.signal,
        closeController.signal,
        ...(callerSignal ? [callerSignal] : []),
      ]);
      signal.throwIfAborted();
      const cancelTimer = clock.after(timeoutMs, () =>
        timeoutController.abort(new OcError("PROVIDER_TIMEOUT", `${name} timed out after ${timeoutMs} ms`)),
      );
      try {
        return await raceWithSignal(work(signal), signal);
      } finally {
        cancelTimer();
      }
    },

    close: () => closeController.abort(new OcError("PROVIDER_CLOSED", "The host is closed")),
  };
}
