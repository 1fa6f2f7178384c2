// The settings, expiry and notices of a thread that is bound to a session.
import { readSetting } from "@oc/channel";
import type { Config } from "@oc/config";
import { normalizeAccountId } from "@oc/core";
import { asFiniteNumberInRange } from "../util/numbers.ts";
import { truncateUtf16Safe } from "../util/strings.ts";

const HOUR_MS = 3_600_000;
export const SYSTEM_MARK = "⚙️";

const toMilliseconds = (hours: unknown[], defaultHours: number): number =>
  Math.floor(
    (hours.map((value) => asFiniteNumberInRange(value, { min: 0 })).find((value) => value !== undefined) ??
      defaultHours) * HOUR_MS,
  );

export const resolveThreadBindingIdleTimeoutMs = (params: Record<string, unknown>): number =>
  toMilliseconds([params.channelIdleHoursRaw, params.sessionIdleHoursRaw], 24);
export const resolveThreadBindingMaxAgeMs = (params: Record<string, unknown>): number =>
  toMilliseconds([params.channelMaxAgeHoursRaw, params.sessionMaxAgeHoursRaw], 0);
export const resolveThreadBindingsEnabled = (params: Record<string, unknown>): boolean =>
  (params.channelEnabledRaw ?? params.sessionEnabledRaw) !== false;

type AccountConfig = { cfg: Config; channel: string; accountId?: string };

/** Reads `threadBindings.<key>` from the account, else the channel, else `session`. */
const readBindingSetting = (ref: AccountConfig, key: string): unknown =>
  readSetting(ref, (section) => Object(section.threadBindings)[key]) ?? Object(ref.cfg.session).threadBindings?.[key];

export const resolveThreadBindingIdleTimeoutMsForChannel = (ref: AccountConfig): number =>
  resolveThreadBindingIdleTimeoutMs({ channelIdleHoursRaw: readBindingSetting(ref, "idleHours") });
export const resolveThreadBindingMaxAgeMsForChannel = (ref: AccountConfig): number =>
  resolveThreadBindingMaxAgeMs({ channelMaxAgeHoursRaw: readBindingSetting(ref, "maxAgeHours") });

export function resolveThreadBindingSpawnPolicy(ref: AccountConfig): object {
  return {
    channel: ref.channel,
    accountId: normalizeAccountId(ref.accountId),
    enabled: readBindingSetting(ref, "enabled") !== false,
    spawnEnabled: readBindingSetting(ref, "spawnSessions") !== false,
    defaultSpawnContext: readBindingSetting(ref, "defaultSpawnContext") ?? "fork",
  };
}

/** Returns the earlier of the two expiry times. */
export function resolveThreadBindingExpiry({
  inactivityExpiresAt,
  maxAgeExpiresAt,
}: Record<string, number | undefined>): { expiresAt?: number; reason?: string } {
  const expiresAt = Math.min(inactivityExpiresAt ?? Infinity, maxAgeExpiresAt ?? Infinity);
  return expiresAt === Infinity
    ? {}
    : { expiresAt, reason: expiresAt === inactivityExpiresAt ? "idle-expired" : "max-age-expired" };
}

export function resolveThreadBindingLifecycle(params: {
  record: { boundAt: number; lastActivityAt: number; idleTimeoutMs?: number; maxAgeMs?: number };
  defaultIdleTimeoutMs: number;
  defaultMaxAgeMs: number;
}) {
  const {
    boundAt,
    lastActivityAt,
    idleTimeoutMs = params.defaultIdleTimeoutMs,
    maxAgeMs = params.defaultMaxAgeMs,
  } = params.record;
  return resolveThreadBindingExpiry({
    inactivityExpiresAt: idleTimeoutMs > 0 ? Math.max(lastActivityAt, boundAt) + idleTimeoutMs : undefined,
    maxAgeExpiresAt: maxAgeMs > 0 ? boundAt + maxAgeMs : undefined,
  });
}

export function resolveThreadBindingConversationIdFromBindingId({
  accountId,
  bindingId,
}: {
  accountId: string;
  bindingId?: string;
}): string | undefined {
  return (bindingId?.startsWith(`${accountId}:`) && bindingId.slice(accountId.length + 1).trim()) || undefined;
}

export const formatThreadBindingDurationLabel = (ms: number): string =>
  ms > 0 ? (ms % HOUR_MS === 0 ? `${ms / HOUR_MS}h` : `${Math.ceil(ms / 60_000)}m`) : "disabled";
export const resolveThreadBindingThreadName = ({ label, agentId }: { label?: string; agentId?: string }): string =>
  truncateUtf16Safe(label?.trim() || agentId || "agent", 100);
export const resolveThreadBindingIntroText = (params: { label?: string; agentId?: string }): string =>
  `${SYSTEM_MARK} Messages in this thread go to the session of ${resolveThreadBindingThreadName(params)}.`;
export const resolveThreadBindingFarewellText = ({ farewellText }: { farewellText?: string }): string =>
  `${SYSTEM_MARK} ${farewellText?.trim() || "This thread is no longer bound to its session."}`;
