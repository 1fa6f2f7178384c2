import { findAgent, getDefaultAgentId } from "@oc/config";
import { findFirstPositive, LinkedAbort, normalizeAgentId, trimToUndefined } from "@oc/core";
import { type CompleteDeps, complete } from "./complete.ts";
import { LlmError } from "./errors.ts";

const DEFAULT_TIMEOUT_MS = 30_000;

/** The parameters of `subagent.complete`. */
export interface SubagentCompleteParams {
  /** The configured agent whose model and credentials are used. */
  agentId: string;
  message: string;
  extraSystemPrompt?: string;
  /** Requires `plugins.entries.<id>.subagent.allowModelOverride`. */
  model?: string;
  /** Default 30,000. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** A member of `api.runtime.subagent`. */
export interface PluginSubagentCompletions {
  /** Sends one request with an agent's model, without a session or tools. Rejects as `llm.complete`, or with `LLM_TIMEOUT`. */
  complete(params: SubagentCompleteParams): Promise<{ text: string }>;
}

export async function completeAsSubagent(
  deps: CompleteDeps,
  pluginId: string,
  params: SubagentCompleteParams,
): Promise<{ text: string }> {
  const missing = (["agentId", "message"] as const).find((key) => !trimToUndefined(params?.[key]));
  if (missing) throw new LlmError("LLM_INVALID_INPUT", `subagent.complete: ${missing} must be a non-empty string`);
  const config = deps.config.current();
  const agentId = normalizeAgentId(params.agentId);
  if (agentId !== getDefaultAgentId(config) && !findAgent(config, agentId))
    throw new LlmError("LLM_INVALID_INPUT", `subagent.complete: the config has no agent ${agentId}`);

  const timeoutMs = findFirstPositive(params.timeoutMs) ?? DEFAULT_TIMEOUT_MS;
  using call = new LinkedAbort(params.signal);
  const cancelTimer = deps.clock.after(timeoutMs, () =>
    call.abort(new LlmError("LLM_TIMEOUT", `subagent.complete timed out after ${timeoutMs} ms (timeoutMs)`)),
  );
  const messages = [{ role: "user", content: params.message }] as const;
  const request = { messages, systemPrompt: params.extraSystemPrompt, model: params.model, signal: call.signal };
  const { text } = await complete(deps, pluginId, request, { subagentId: agentId }).finally(cancelTimer);
  return { text };
}
