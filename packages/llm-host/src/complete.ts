import { type Config, type ConfigService, getDefaultAgentId } from "@oc/config";
import { extractText, getOwnProperty, normalizeAgentId, parseSessionKey, trimToUndefined, type Usage } from "@oc/core";
import type { ModelAuth } from "@oc/model-auth";
import { authorizeModel } from "./authorize-model.ts";
import type { ModelCandidate } from "./candidates.ts";
import { type AttemptDeps, runAttempts } from "./complete-attempts.ts";
import { findValidationError, toPrompt } from "./complete-prompt.ts";
import { streamCompletion } from "./complete-stream.ts";
import { LlmError } from "./errors.ts";
import type { ApplyCatalog } from "./model-catalogs.ts";
import { computeCostUsd } from "./model-metadata.ts";
import type { SendRequest } from "./request-sender.ts";
import type { OutputFormat } from "./structured-output.ts";
import { normalizeThinkingLevel } from "./thinking-levels.ts";
import type { CompleteParams, CompleteResult, CompleteStream, PluginLlm, SessionBinding } from "./types.ts";

type Completions = Pick<PluginLlm, "complete" | "stream">;

export interface CompleteDeps extends AttemptDeps {
  sendRequest: SendRequest;
  applyCatalog: ApplyCatalog;
  auth: Pick<ModelAuth, "hasCredential">;
  config: Pick<ConfigService, "current">;
  createOutputFormat(schema: object): OutputFormat;
}

function authorizeAgentId(
  config: Config,
  pluginId: string,
  requestedId: string | undefined,
  session?: SessionBinding,
): string {
  if (session) {
    const boundId = trimToUndefined(session.agentId) ?? parseSessionKey(session.sessionKey ?? "")?.agentId;
    if (!boundId) throw new LlmError("LLM_AGENT_UNBOUND", "This complete() is not bound to a session's agent");
    if (!requestedId || normalizeAgentId(requestedId) === normalizeAgentId(boundId)) return boundId;
    throw new LlmError("LLM_AGENT_OVERRIDE_DENIED", "A context engine cannot override its session's agent");
  }
  if (!requestedId) return getDefaultAgentId(config);
  if (getOwnProperty(config.plugins?.entries, pluginId)?.llm?.allowAgentIdOverride === true) return requestedId;
  throw new LlmError(
    "LLM_AGENT_OVERRIDE_DENIED",
    `Plugin "${pluginId}" cannot override the agent. To allow it, set plugins.entries.${pluginId}.llm.allowAgentIdOverride to true`,
  );
}

function toUsage(candidate: ModelCandidate, usage: Usage): CompleteResult["usage"] {
  if (usage.total === 0) return {};
  const costUsd = computeCostUsd(candidate, usage);
  return {
    inputTokens: usage.input,
    outputTokens: usage.output,
    cacheReadTokens: usage.cacheRead,
    cacheWriteTokens: usage.cacheWrite,
    totalTokens: usage.total,
    ...(costUsd !== undefined && { costUsd }),
  };
}

/** Implements `llm.complete`. With `session`, the caller is a context engine; with `subagentId`, `subagent.complete`. */
export async function complete(
  deps: CompleteDeps,
  pluginId: string,
  params: CompleteParams,
  { session, subagentId }: { session?: SessionBinding; subagentId?: string } = {},
): Promise<CompleteResult> {
  const validationError = findValidationError(params);
  if (validationError) throw new LlmError("LLM_INVALID_INPUT", `llm.complete: ${validationError}`);
  const { maxTokens, temperature, schema, requiredAuthMode, purpose } = params;
  const format = schema === undefined ? undefined : deps.createOutputFormat(schema);
  const config = deps.config.current();
  const choice = {
    config,
    agentId: subagentId ?? authorizeAgentId(config, pluginId, trimToUndefined(params.agentId), session),
    model: params.model,
  };
  const candidate = await deps.applyCatalog(
    await authorizeModel(deps.auth, { pluginId, section: subagentId ? "subagent" : "llm" }, choice),
  );

  const thinking = normalizeThinkingLevel(params.reasoning);
  const request = {
    ...toPrompt(params, candidate, format?.instruction),
    streamParams: { maxTokens, temperature, responseFormat: format?.responseFormat ?? params.responseFormat },
    thinking,
    pluginId,
  };
  const sendOptions = { rotateProfiles: false, requiredAuthMode };
  const reply = await runAttempts(
    deps,
    (attempt) => deps.sendRequest(candidate, { ...request, ...attempt }, sendOptions),
    params,
  );

  const { provider, model, agentId } = candidate;
  const usage = toUsage(candidate, reply.usage);
  const audit: CompleteResult["audit"] = {
    caller: { kind: session ? "context-engine" : "plugin", id: pluginId },
    ...(purpose && { purpose }),
    ...(session?.sessionKey && { sessionKey: session.sessionKey }),
  };
  deps.logger.info("A plugin's model call completed", { ...audit, agentId, provider, model, usage });
  const stopReason = reply.stopReason === "length" ? "length" : "stop";
  const result = { text: extractText(reply.content), stopReason, provider, model, agentId, audit, usage } as const;
  return format ? { ...result, output: await format.parse(result) } : result;
}

/** Returns `complete` and `stream` for a plugin or, with `session`, for its context engine. */
export function bindCompletions(deps: CompleteDeps, pluginId: string, session?: SessionBinding): Completions {
  const completeParams = (params: CompleteParams): Promise<CompleteResult> =>
    complete(deps, pluginId, params, { session });
  const stream = (params: CompleteParams): CompleteStream => streamCompletion(completeParams, params);
  // The overloads differ only in the type of `output`, which `schema` has validated.
  return { complete: completeParams, stream } as Completions;
}
