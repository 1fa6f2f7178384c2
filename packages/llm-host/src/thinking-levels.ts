import { getOwnProperty, normalizeId } from "@oc/core";
import type { ReasoningEffort } from "./port.ts";

export const RANKS = {
  off: 0,
  minimal: 10,
  low: 20,
  medium: 30,
  adaptive: 30,
  high: 40,
  xhigh: 60,
  max: 70,
  ultra: 80,
} as const;

export type ThinkingLevel = keyof typeof RANKS;

export interface RankedLevel {
  id: ThinkingLevel;
  label: string;
  rank: number;
}

const LEVEL_ALIASES: [ThinkingLevel, RegExp][] = [
  ["minimal", /^(min|think)$/],
  ["low", /^(on|enabled?|think[-_]?hard)$/],
  ["medium", /^(mid|med|(think-?)?harder)$/],
  ["high", /^(highest|ultrathink|thinkhardest)$/],
  ["adaptive", /^auto$/],
];

/** Returns the level that `text` names, including aliases such as `on` and `ultrathink`, or `undefined`. */
export function normalizeThinkingLevel(text?: string | null): ThinkingLevel | undefined {
  const normalized = normalizeId(text);
  if (getOwnProperty(RANKS, normalized) !== undefined) return normalized as ThinkingLevel;
  if (/^(x|extra)high$/.test(normalized.replace(/[\s_-]/g, ""))) return "xhigh";
  return LEVEL_ALIASES.find(([, pattern]) => pattern.test(normalized))?.[0];
}

/** Returns the nearest of `levels`, which are sorted by rank. It prefers a lower level, but any level to `off`. */
export function findNearestLevel(level: ThinkingLevel, levels: readonly RankedLevel[]): ThinkingLevel {
  if (levels.some(({ id }) => id === level)) return level;
  const enabledLevels = levels.filter(({ id }) => id !== "off");
  return (enabledLevels.findLast(({ rank }) => rank <= RANKS[level]) ?? enabledLevels[0])?.id ?? "off";
}

/** Converts `level` to a reasoning effort. No vendor accepts `adaptive` or `ultra`. */
export function toEffort(level: ThinkingLevel, levels: readonly RankedLevel[]): ReasoningEffort | undefined {
  const highest = levels.some(({ id }) => id === "max") ? "max" : "xhigh";
  const requested = level === "adaptive" ? "medium" : RANKS[level] >= RANKS.max ? highest : level;
  const supported = findNearestLevel(requested, levels);
  if (level === "off" || supported === "off") return undefined;
  return supported === "adaptive" ? "medium" : supported === "ultra" ? "max" : supported;
}
