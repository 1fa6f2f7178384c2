// Duplicate detection for platform events that have several keys.
import type { Claim, createClaimableDedupe, DedupeOptions } from "./dedupe.ts";
import { normalizeTrimmedStringList, uniqueStrings } from "./strings.ts";

export interface ReplayGuardParams<Event> {
  dedupe: DedupeOptions;
  buildReplayKey(event: Event): unknown;
  namespace?(event: Event): string | undefined;
}

type ErrorMode = "commit" | "release";

export function createReplayGuard<Event>(
  dedupe: ReturnType<typeof createClaimableDedupe>,
  params: ReplayGuardParams<Event>,
) {
  const getKeys = (event: Event): string[] =>
    uniqueStrings(normalizeTrimmedStringList([params.buildReplayKey(event)].flat()));

  /** Calls `operation` for each of `keys`, and resolves to whether any call returned `true`. */
  async function applyToKeys(operation: typeof dedupe.commit, event: Event, keys = getKeys(event)): Promise<boolean> {
    return (await Promise.all(keys.map((key) => operation(key, { namespace: params.namespace?.(event) })))).includes(
      true,
    );
  }

  /** Claims the event's new keys. It is a duplicate only if it has none. */
  async function claim(event: Event) {
    const namespace = params.namespace?.(event);
    const claims = await Promise.all(
      getKeys(event).map(async (key) => ({ key, ...(await dedupe.claim(key, { namespace })) })),
    );
    const keys = claims.filter(({ kind }) => kind === "claimed").map(({ key }) => key);
    if (keys.length === 0)
      return claims.find(({ kind }) => kind === "inflight") ?? claims[0] ?? { kind: "invalid" as const };
    let isSettled = false;
    const handle = {
      keys,
      commit(): Promise<boolean> {
        isSettled = true;
        return applyToKeys(dedupe.commit, event, keys);
      },
      release({ error }: { error?: unknown } = {}): void {
        // After the first outcome, the keys may belong to a later claim.
        if (!isSettled) for (const key of keys) dedupe.release(key, { namespace, error });
        isSettled = true;
      },
    };
    return { kind: "claimed" as const, handle };
  }

  return {
    claim,
    hasRecent: (event: Event) => applyToKeys(dedupe.hasRecent, event),
    forget: (event: Event) => applyToKeys(dedupe.forget, event),
    warmup: dedupe.warmup,
    clearMemory: dedupe.clearMemory,
    async shouldProcess(event: Event): Promise<boolean> {
      const result = await claim(event);
      return "handle" in result && result.handle ? result.handle.commit() : result.kind === "invalid";
    },
    async processGuarded(
      event: Event,
      process: () => Promise<unknown>,
      { onError }: { onError?: ErrorMode | ((error: unknown) => ErrorMode) } = {},
    ) {
      const result = await claim(event);
      if (result.kind === "duplicate" || result.kind === "inflight") return result;
      const handle = "handle" in result ? result.handle : undefined;
      try {
        const value = await process();
        await handle?.commit();
        return { kind: "processed", value };
      } catch (error) {
        if ((typeof onError === "function" ? onError(error) : onError) === "commit") await handle?.commit();
        else handle?.release({ error });
        throw error;
      }
    },
  };
}

/** Waits for the owner of an in-flight claim. If the owner releases it, `shouldRetry` decides whether to claim again. */
export async function runClaimableDedupeClaimLoop(
  claimNext: () => Promise<Claim>,
  shouldRetry: (error: unknown, rejectionCount: number) => boolean,
): Promise<Claim> {
  for (let rejectionCount = 1; ; rejectionCount++) {
    const claim = await claimNext();
    if (claim.kind !== "inflight") return claim;
    const isRetried = await claim.pending.then(
      () => false,
      (error) => shouldRetry(error, rejectionCount),
    );
    if (!isRetried) return { kind: "duplicate" };
  }
}
