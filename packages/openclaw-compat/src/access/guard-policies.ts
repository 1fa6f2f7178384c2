import { omitUndefined } from "@oc/core";

const DIRECT_MESSAGE_GUARD = {
  allowedKinds: [4],
  maxFutureSkewSec: 120,
  maxCiphertextBytes: 16_384,
  maxPlaintextBytes: 8192,
  rateLimit: { windowMs: 60_000, maxPerSenderPerWindow: 20, maxGlobalPerWindow: 200, maxTrackedSenderKeys: 4096 },
};

function applyOverrides<Base extends object>(base: Base, overrides: Partial<Base> = {}): Base {
  return { ...base, ...omitUndefined(overrides) };
}

export function createDirectDmPreCryptoGuardPolicy(
  overrides: Partial<typeof DIRECT_MESSAGE_GUARD> = {},
): typeof DIRECT_MESSAGE_GUARD {
  const defaults = structuredClone(DIRECT_MESSAGE_GUARD);
  return { ...applyOverrides(defaults, overrides), rateLimit: applyOverrides(defaults.rateLimit, overrides.rateLimit) };
}

/** Later configs override earlier ones. */
export const mergePairLoopGuardConfig = (...configs: (object | undefined)[]): object =>
  configs.reduce<object>(applyOverrides, {});
