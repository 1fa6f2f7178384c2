import { type Config, findAgent } from "@oc/config";
import { trimToUndefined } from "@oc/core";
import { readSetting } from "./sections.ts";

/** A delay before each block except the first. The mode `natural` is 800 to 2,500 ms. */
export interface HumanDelay {
  mode?: "off" | "natural" | "custom";
  minMs?: number;
  maxMs?: number;
}

/** Returns an agent's message and response prefixes. A `responsePrefix` of `auto` becomes `[<agent name>]`. */
export function resolveEffectiveMessagesConfig(
  cfg: Config,
  agentId: string,
  options: { channel?: string; accountId?: string; hasAllowFrom?: boolean; fallbackMessagePrefix?: string } = {},
): { messagePrefix: string; responsePrefix?: string } {
  const name = trimToUndefined(findAgent(cfg, agentId)?.identity?.name);
  const namePrefix = name && `[${name}]`;
  const prefix = readSetting({ cfg, ...options }, (section) => section.responsePrefix) ?? cfg.messages?.responsePrefix;
  return {
    messagePrefix: options.hasAllowFrom ? "" : (namePrefix ?? options.fallbackMessagePrefix ?? "[openclaw]"),
    responsePrefix: prefix === "auto" ? namePrefix : prefix,
  };
}

/** Returns the agent's `humanDelay`, merged over `agents.defaults.humanDelay`. */
export function resolveHumanDelayConfig(cfg: Config, agentId: string): HumanDelay | undefined {
  const defaults = cfg.agents?.defaults?.humanDelay;
  const override = findAgent(cfg, agentId)?.humanDelay;
  return (defaults || override) && { ...defaults, ...override };
}

export function computeHumanDelayMs(delay: HumanDelay | undefined): number {
  if (delay?.mode !== "natural" && delay?.mode !== "custom") return 0;
  const { minMs = 800, maxMs = 2500 } = delay.mode === "custom" ? delay : {};
  return minMs + Math.round(Math.random() * Math.max(0, maxMs - minMs));
}
