// Decides which hooks `plugins.entries.<id>.hooks` allows to a plugin.

import { type Config, findUnresolved } from "@oc/config";
import { getOwnProperty } from "@oc/core";
import { isConversationAccessDenied } from "../settings/conversation-access.ts";
import type { HookName } from "./hook-map.ts";
import { HOOK_POLICIES, PROMPT_POLICY } from "./policies.ts";

const CONVERSATION_HOOKS: ReadonlySet<string> = new Set([
  "agent_end",
  "llm_input",
  "llm_output",
  "before_model_resolve",
  "before_agent_reply",
  "before_agent_run",
  "before_agent_finalize",
]);

/** The only hooks of a plugin whose `allowConversationAccess` is `false`: their events contain no message or tool call. */
const CONTENT_FREE_HOOKS: ReadonlySet<string> = new Set([
  "heartbeat_prompt_contribution",
  "model_call_started",
  "model_call_ended",
  "session_start",
  "session_end",
  "subagent_spawned",
  "subagent_ended",
  "subagent_progress",
  "channel_pairing_requested",
  "cron_reconciled",
  "before_install",
  "gateway_start",
  "gateway_stop",
]);

/** Whether `allowPromptInjection` of `pluginId` is `false`, or cannot be resolved. */
export function isPromptInjectionDenied(config: Config, pluginId: string): boolean {
  return (
    getOwnProperty(config.plugins?.entries, pluginId)?.hooks?.allowPromptInjection === false ||
    Boolean(findUnresolved(config, ["plugins", "entries", pluginId, "hooks", "allowPromptInjection"]))
  );
}

/** Returns why `config` denies the hook `name` to `pluginId`, or `undefined` if it is allowed. */
export function getDenialReason(config: Config, pluginId: string, name: string): string | undefined {
  const policy = getOwnProperty(config.plugins?.entries, pluginId)?.hooks;
  const isDenied = CONVERSATION_HOOKS.has(name)
    ? policy?.allowConversationAccess !== true
    : !CONTENT_FREE_HOOKS.has(name) && isConversationAccessDenied(config, pluginId);
  if (isDenied)
    return `${name} reads conversations. To allow it, set plugins.entries.${pluginId}.hooks.allowConversationAccess to true`;
  if (HOOK_POLICIES[name as HookName] === PROMPT_POLICY && isPromptInjectionDenied(config, pluginId))
    return `${name} is disabled by plugins.entries.${pluginId}.hooks.allowPromptInjection`;
  return undefined;
}
