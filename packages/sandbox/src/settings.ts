import { type AgentConfig, assertResolved, type Config, findAgent, qualifySession } from "@oc/config";
import { formatSessionKey, isRecord, trimToUndefined } from "@oc/core";
import { SandboxError } from "./errors.ts";
import type { AuthorityParams } from "./types.ts";

export type SandboxSettings = NonNullable<AgentConfig["sandbox"]>;

/** A session and its effective sandbox settings. */
export interface SandboxSession {
  agentId: string;
  sessionKey: string;
  settings: SandboxSettings;
  sandboxed: boolean;
}

function resolveSettings(config: Config, agentId: string): SandboxSettings {
  const defaults = config.agents?.defaults?.sandbox;
  const agentSettings = findAgent(config, agentId)?.sandbox;
  assertResolved(config, "agents.defaults.sandbox");
  assertResolved(agentSettings);
  const docker = { ...defaults?.docker, ...agentSettings?.docker };
  const browser = { ...defaults?.browser, ...agentSettings?.browser };
  return { ...defaults, ...agentSettings, docker, browser };
}

export function resolveSandboxSession(
  params: Pick<AuthorityParams, "config" | "agentId" | "sessionKey">,
): SandboxSession {
  const { config } = params;
  if (!isRecord(config) || !trimToUndefined(params.sessionKey))
    throw new SandboxError("SANDBOX_INVALID", "config must be an object, and sessionKey a non-empty string");
  const { agentId, sessionKey: fullKey } = qualifySession(config, params);
  const mainKey = qualifySession(config, { agentId }).sessionKey;
  const sessionKey = fullKey === formatSessionKey({ agentId, rest: "main" }) ? mainKey : fullKey;
  const settings = resolveSettings(config, agentId);
  const sandboxed = settings.mode === "all" || (settings.mode === "non-main" && sessionKey !== mainKey);
  return { agentId, sessionKey, settings, sandboxed };
}

/** Whether `sandbox.mode` applies to the session. It reads only the config. */
export function isSandboxed(params: Pick<AuthorityParams, "config" | "agentId" | "sessionKey">): boolean {
  return resolveSandboxSession(params).sandboxed;
}
