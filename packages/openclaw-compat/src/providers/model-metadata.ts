// The default limits, the prices and the thinking levels of a catalog's models.
import type { ModelConfig } from "@oc/config";
import { findFirstPositive, trimToUndefined } from "@oc/core";
import { normalizeThinkingLevel } from "@oc/llm-host";
import type { ProviderPlugin } from "@oc/model-auth";
import { parseStrictFiniteNumber } from "../util/numbers.ts";

type ThinkingProfile = NonNullable<ReturnType<NonNullable<ProviderPlugin["resolveThinkingProfile"]>>>;

export const DEFAULT_CONTEXT_TOKENS = 200_000;
export const OPENCODE_ZEN_DEFAULT_MODEL = "opencode/claude-opus-5";
export const SELF_HOSTED_DEFAULT_CONTEXT_WINDOW = 128_000;
export const SELF_HOSTED_DEFAULT_MAX_TOKENS = 8192;
export const SELF_HOSTED_DEFAULT_COST = Object.freeze({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

const MAX_DEFAULT_OUTPUT_TOKENS = 32_768;
const COMMON_LEVELS = ["off", "minimal", "low", "medium", "high"];

/** The transports derive the defaults of `compat` and the API version from the endpoint, so `model` needs no change. */
export const normalizeModelCompat = <Model>(model: Model): Model => model;

/** Returns the output limit of a model that declares none: half of `contextWindow`, and at most 32,768. */
export const resolveDefaultModelMaxTokens = (contextWindow?: number): number =>
  Math.min(MAX_DEFAULT_OUTPUT_TOKENS, Math.floor((findFirstPositive(contextWindow) ?? Infinity) / 2));

/** Converts prices per token to prices per million tokens. It omits the surcharges for long prompts. */
export function normalizeOpenRouterModelPricing(pricing: unknown): ModelConfig["cost"] {
  const { prompt, completion, input_cache_read: cacheRead = 0, input_cache_write: cacheWrite = 0 } = Object(pricing);
  const prices = Object.entries({ input: prompt, output: completion, cacheRead, cacheWrite }).map(
    ([field, price]) => [field, (parseStrictFiniteNumber(price) ?? Number.NaN) * 1e6] as const,
  );
  return prices.every(([, price]) => price >= 0) ? Object.fromEntries(prices) : undefined;
}

/** Returns the prices in a vendor's model list by model id, or `undefined` if it has none. */
export function normalizeModelPricingCatalog<Cost>(
  rows: unknown,
  parsePricing: (pricing: unknown) => Cost | undefined,
  { readPricing = (row: Record<string, unknown>): unknown => row.pricing } = {},
): Map<string, Cost> | undefined {
  const prices = new Map<string, Cost>();
  for (const row of Array.isArray(rows) ? rows : []) {
    const cost = trimToUndefined(row?.id) && parsePricing(readPricing(row));
    if (cost) prices.set(row.id, cost);
  }
  return prices.size > 0 ? prices : undefined;
}

const toLevels = (ids: readonly string[]): ThinkingProfile["levels"] => ids.map((id) => ({ id }));

/** Returns `off` and the levels that `efforts` names, or `undefined` if `efforts` is empty. */
export function resolveEffortThinkingProfile(efforts?: readonly string[] | null): ThinkingProfile | undefined {
  if (!efforts?.length) return undefined;
  const ids = new Set<string>(["off", ...efforts.flatMap((effort) => normalizeThinkingLevel(effort) ?? [])]);
  return { levels: toLevels([...ids]), defaultLevel: ["medium", "high", "low", "off"].find((id) => ids.has(id)) };
}

/** Claude has adaptive thinking from version 4.6, and the efforts `xhigh` and `max` from 4.7. */
export function resolveClaudeThinkingProfile(modelId: string): ThinkingProfile {
  const [, major = 0, minor = 0] = /claude-[a-z]+-(\d+)(?:[.-](\d)\b)?/i.exec(modelId) ?? [];
  const version = Number(`${major}.${minor}`);
  const addedLevels = version >= 4.7 ? ["adaptive", "xhigh", "max"] : version >= 4.6 ? ["adaptive"] : [];
  return { levels: toLevels([...COMMON_LEVELS, ...addedLevels]) };
}
