import { type Config, getUserTime } from "@oc/config";
import type { SessionEntry } from "@oc/session-store";

export interface ResetSettings {
  mode?: "none" | "daily" | "idle";
  atHour?: number;
  idleMinutes?: number;
}

export interface ResetParams {
  resetType: "direct" | "group" | "thread";
  sessionCfg?: Config["session"];
  resetOverride?: ResetSettings;
}

export interface ResetPolicy extends ResetSettings {
  mode: "none" | "daily" | "idle";
  atHour: number;
}

export interface EntryFreshness {
  state: "missing" | "fresh" | "stale";
  entry?: SessionEntry;
  freshness?: { fresh: boolean; staleReason?: "daily" | "idle"; dailyResetAt?: number; idleExpiresAt?: number };
  resetPolicy: ResetPolicy;
}

function resolveResetPolicy({ resetType, sessionCfg, resetOverride }: ResetParams): ResetPolicy {
  const idleReset: ResetSettings | undefined = sessionCfg?.idleMinutes
    ? { mode: "idle", idleMinutes: sessionCfg.idleMinutes }
    : undefined;
  const base = sessionCfg?.reset ? { idleMinutes: sessionCfg.idleMinutes, ...sessionCfg.reset } : idleReset;
  const byType = sessionCfg?.resetByType?.[resetType];
  const settings = resetOverride ?? ((base || byType) && { ...base, ...byType });
  const { mode = settings ? "daily" : "none", atHour = 4, idleMinutes } = settings ?? {};
  return { mode, atHour, idleMinutes };
}

/** Returns the latest epoch time, not after `now`, at which the clock of its zone showed `hour`:00. */
function getLastResetTime(hour: number, now: Temporal.ZonedDateTime): number {
  const getResetTime = (date: Temporal.PlainDate): number =>
    date
      .toPlainDateTime()
      .add({ hours: Math.trunc(hour) })
      .toZonedDateTime(now.timeZoneId).epochMilliseconds;
  const resetTimeToday = getResetTime(now.toPlainDate());
  return resetTimeToday <= now.epochMilliseconds
    ? resetTimeToday
    : getResetTime(now.toPlainDate().subtract({ days: 1 }));
}

/** Evaluates the reset policy, with `atHour` in the user's zone. A `stale` session must be reset before its next turn. */
export function evaluateFreshness(
  config: Config,
  entry: SessionEntry | undefined,
  params: ResetParams,
  now: number,
): EntryFreshness {
  const resetPolicy = resolveResetPolicy(params);
  if (!entry) return { state: "missing", resetPolicy };
  const { mode, atHour, idleMinutes } = resetPolicy;
  const startedAt = entry.sessionStartedAt ?? entry.updatedAt;
  const activeAt = typeof entry.lastInteractionAt === "number" ? entry.lastInteractionAt : startedAt;
  const dailyResetAt = mode === "daily" ? getLastResetTime(atHour, getUserTime(config, now)) : undefined;
  const idleExpiresAt = mode !== "none" && idleMinutes ? activeAt + idleMinutes * 60_000 : undefined;

  let staleReason: "daily" | "idle" | undefined;
  if (dailyResetAt !== undefined && startedAt < dailyResetAt) staleReason = "daily";
  else if (idleExpiresAt !== undefined && now > idleExpiresAt) staleReason = "idle";
  const freshness = { fresh: !staleReason, staleReason, dailyResetAt, idleExpiresAt };
  return { state: staleReason ? "stale" : "fresh", entry, freshness, resetPolicy };
}
