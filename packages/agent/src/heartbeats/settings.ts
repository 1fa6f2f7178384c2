import {
  type AgentConfig,
  type Config,
  findAgent,
  findUnresolved,
  getHostTimeZone,
  getUserTime,
  listAgents,
  resolveAgentId,
} from "@oc/config";
import { HEARTBEAT_TOKEN, parseDuration } from "@oc/core";

const DEFAULT_PROMPT = `This is a heartbeat, not a message from the user. Deal with any system events above. If nothing needs attention, answer ${HEARTBEAT_TOKEN}.`;

/** A default for one of these would send the conversation to another vendor or recipient. */
const ROUTING_KEYS = ["model", "session", "to", "accountId"];

type HeartbeatConfig = NonNullable<AgentConfig["heartbeat"]>;

export interface HeartbeatSettings extends HeartbeatConfig {
  /** 0 or less disables heartbeats. */
  everyMs: number;
  prompt: string;
  target: string;
  /** Whether `directPolicy` is `block`, or did not resolve. */
  blocksDirectChats: boolean;
  /** The error message for a key of `ROUTING_KEYS` that did not resolve. */
  unresolved?: string;
}

/** Merges the agent's `heartbeat` over `agents.defaults.heartbeat`, and applies the defaults. */
export function resolveHeartbeatSettings(config: Config, agentId: string): HeartbeatSettings {
  const sections = [config.agents?.defaults?.heartbeat, findAgent(config, agentId)?.heartbeat];
  const merged: HeartbeatConfig = Object.assign({}, ...sections);
  const { every = "30m", prompt, target = "none", directPolicy } = merged;
  const blocksDirectChats =
    directPolicy === "block" || sections.some((section) => findUnresolved(section, "directPolicy"));
  return {
    ...merged,
    everyMs: parseDuration(every, "m") ?? 0,
    prompt: prompt?.trim() || DEFAULT_PROMPT,
    target,
    blocksDirectChats,
    unresolved: sections.flatMap((section) => ROUTING_KEYS.map((key) => findUnresolved(section, key))).find(Boolean),
  };
}

/**
 * Returns the agents with their own `heartbeat`, else its `agentId` or the default agent if `agents.defaults.heartbeat` is set. Periodic
 * heartbeats are opt-in, because each one is a paid model call.
 */
export function listPeriodicAgentIds(config: Config): string[] {
  const agentIds = listAgents(config).flatMap(({ id, heartbeat }) => (heartbeat ? id : []));
  const shared = config.agents?.defaults?.heartbeat;
  return agentIds.length > 0 || !shared ? agentIds : [resolveAgentId(config, { agentId: shared.agentId })];
}

/** `Temporal.PlainTime` accepts neither `24:00` nor `8:00`, which the config does. */
function parseMinuteOfDay(time: string): number {
  const [hours = 0, minutes = 0] = time.split(":").map(Number);
  return hours * 60 + minutes;
}

/** Whether the epoch time `now` is at or after `start` and before `end`, which may be on the next day. */
export function isWithinActiveHours(
  config: Config,
  { start = "00:00", end = "24:00", timezone = "user" }: NonNullable<HeartbeatConfig["activeHours"]>,
  now: number,
): boolean {
  const userTime = getUserTime(config, now);
  const { hour, minute } =
    timezone === "user" ? userTime : userTime.withTimeZone(timezone === "local" ? getHostTimeZone(now) : timezone);
  const currentMinute = hour * 60 + minute;
  const startMinute = parseMinuteOfDay(start);
  const endMinute = parseMinuteOfDay(end);
  return startMinute <= endMinute
    ? currentMinute >= startMinute && currentMinute < endMinute
    : currentMinute >= startMinute || currentMinute < endMinute;
}
