import { findFirstPositive } from "@oc/core";
import { stringifyId } from "../model/ids.ts";

const PRUNE_INTERVAL_MS = 60_000;

/** By default a pair may exchange 20 events in 60 s, and is then suppressed for 60 s. */
export interface LoopGuardConfig {
  enabled?: boolean;
  maxEventsPerWindow?: number;
  windowSeconds?: number;
  cooldownSeconds?: number;
}

export interface LoopGuardSources {
  config?: LoopGuardConfig;
  /** `channels.defaults.botLoopProtection`. */
  defaultsConfig?: LoopGuardConfig;
  defaultEnabled: boolean;
}

export interface LoopGuardSettings {
  enabled: boolean;
  maxEventsPerWindow: number;
  windowMs: number;
  cooldownMs: number;
}

export interface PairEvent {
  scopeId: string;
  conversationId: string;
  senderId: string;
  receiverId: string;
  nowMs?: number;
}

/**
 * Rate-limits the messages between two bots, so that they cannot reply to each other indefinitely. State is in memory.
 */
export interface PairLoopGuard {
  /** Counts the event, and returns whether its pair is in a cooldown. */
  recordAndCheck(event: PairEvent & { settings: LoopGuardSettings }): { suppressed: boolean; cooldownUntilMs?: number };
}

/** Merges `config`, `defaultsConfig` and the defaults. The guard is disabled unless `defaultEnabled` is `true`. */
export function resolvePairLoopGuardSettings({
  config,
  defaultsConfig,
  defaultEnabled,
}: LoopGuardSources): LoopGuardSettings {
  const readLimit = (key: keyof LoopGuardConfig) => findFirstPositive(config?.[key], defaultsConfig?.[key]);
  return {
    enabled: Boolean(defaultEnabled && (config?.enabled ?? defaultsConfig?.enabled ?? true)),
    maxEventsPerWindow: readLimit("maxEventsPerWindow") ?? 20,
    windowMs: (readLimit("windowSeconds") ?? 60) * 1000,
    cooldownMs: (readLimit("cooldownSeconds") ?? 60) * 1000,
  };
}

/** Creates a guard with its own counters. */
export function createPairLoopGuard(): PairLoopGuard {
  const pairs = new Map<string, { times: number[]; cooldownUntilMs?: number; idleAt: number }>();
  let pruneAt = 0;

  return {
    recordAndCheck({ settings, nowMs: now = Date.now(), ...event }) {
      const bots = [event.senderId, event.receiverId].map(stringifyId).sort();
      const ids = [stringifyId(event.scopeId), stringifyId(event.conversationId), ...bots];
      if (!settings.enabled || ids.includes("") || bots[0] === bots[1]) return { suppressed: false };
      if (now >= pruneAt) {
        for (const [key, { idleAt }] of pairs) if (idleAt <= now) pairs.delete(key);
        pruneAt = now + PRUNE_INTERVAL_MS;
      }

      const key = JSON.stringify(ids);
      const pair = pairs.get(key);
      if (now < (pair?.cooldownUntilMs ?? -Infinity))
        return { suppressed: true, cooldownUntilMs: pair?.cooldownUntilMs };
      const times = [...(pair?.times ?? []).filter((time) => time > now - settings.windowMs), now];
      if (times.length <= settings.maxEventsPerWindow) {
        pairs.set(key, { times, idleAt: now + settings.windowMs });
        return { suppressed: false };
      }
      const cooldownUntilMs = now + settings.cooldownMs;
      pairs.set(key, { times: [], cooldownUntilMs, idleAt: cooldownUntilMs });
      return { suppressed: true, cooldownUntilMs };
    },
  };
}
