import { type AssistantMessage, createUsage, getErrorMessage } from "@oc/core";
import type { ProviderModel, ProviderPlugin, StreamFn } from "@oc/model-auth";
import type { ModelCandidate } from "./candidates.ts";
import { FAILOVER_REASONS, type TransportFailure } from "./errors.ts";
import { createEventStream } from "./event-stream.ts";
import { resolveModelParams } from "./model-params.ts";
import type { Endpoint, Transport, TransportRequest } from "./port.ts";

/** Presents `transport` as a `StreamFn`. `onFailure` receives the error that the final message describes. */
export function createStreamFn(
  transport: Transport,
  endpoint: Endpoint,
  request: TransportRequest,
  onFailure?: (error: unknown) => void,
): StreamFn {
  return (model, { systemPrompt, messages, tools }, options = {}) => {
    const { api, provider } = endpoint;
    const { apiKey = endpoint.apiKey, temperature, maxTokens, onPayload } = options;
    const stream = createEventStream();
    const partial: AssistantMessage = {
      role: "assistant",
      content: [],
      api,
      provider,
      model: model.id,
      usage: createUsage(),
      stopReason: "stop",
    };
    const headers = { ...endpoint.headers, ...model.headers, ...options.headers };
    const wrappedEndpoint = {
      ...endpoint,
      model: model.id,
      baseUrl: model.baseUrl ?? endpoint.baseUrl,
      apiKey,
      headers,
    };
    transport(wrappedEndpoint, {
      ...request,
      system: systemPrompt,
      messages,
      tools,
      streamParams: { ...request.streamParams, temperature, maxTokens },
      onPayload: onPayload && ((payload) => onPayload(payload, model)),
      onText: (delta) => stream.push({ type: "text_delta", delta, partial }),
      onThinking: (delta) => stream.push({ type: "thinking_delta", delta, partial }),
    }).then(
      (reply) => stream.push({ type: "done", message: { ...partial, ...reply } }),
      (error: unknown) => {
        onFailure?.(error);
        stream.push({
          type: "error",
          error: { ...partial, stopReason: "error", errorMessage: getErrorMessage(error) },
        });
      },
    );
    return stream;
  };
}

/** Returns `error` with the plugin's classification. */
function classifyError(plugin: ProviderPlugin, { provider, model: modelId }: Endpoint, error: unknown): unknown {
  const failure: TransportFailure = Object(error);
  const errorMessage = getErrorMessage(error);
  const context = { provider, modelId, errorMessage, status: failure.status, code: failure.vendorCode };
  const reportedReason = plugin.classifyFailoverReason?.(context);
  return Object.assign(new Error(errorMessage), failure, {
    reason: FAILOVER_REASONS.find((reason) => reason === reportedReason) ?? failure.reason,
    isContextOverflow: reportedReason === "context_overflow" || plugin.matchesContextOverflowError?.(context),
  });
}

/** Returns a transport that applies the stream hooks of `plugin` to `transport`. */
export function withProviderHooks(
  transport: Transport,
  plugin: ProviderPlugin,
  { config, agentId, provider, model: modelId, pluginModel }: ModelCandidate,
  thinkingLevel: string | undefined,
): Transport {
  const sendRequest: Transport = async (endpoint, request) => {
    const { api, baseUrl, apiKey, headers } = endpoint;
    const model: ProviderModel = { ...pluginModel, id: modelId, provider, api, baseUrl, headers: undefined };
    const params = resolveModelParams({ config, agentId, provider, model: modelId });
    const context = { config, agentId, provider, modelId, model, thinkingLevel, extraParams: { ...params } };
    context.extraParams = plugin.prepareExtraParams?.(context) ?? context.extraParams;
    const tools = plugin.normalizeToolSchemas?.({ ...context, tools: request.tools ?? [] }) ?? request.tools;
    if (!plugin.createStreamFn && !plugin.wrapStreamFn) return transport(endpoint, { ...request, tools });

    let failure: unknown;
    const streamFn =
      plugin.createStreamFn?.(context) ?? createStreamFn(transport, endpoint, request, (error) => (failure = error));
    const { system: systemPrompt, messages, signal, streamParams: { temperature, maxTokens } = {} } = request;
    const stream = await (plugin.wrapStreamFn?.({ ...context, streamFn }) ?? streamFn)(
      model,
      { systemPrompt, messages, tools },
      { apiKey, headers, signal, temperature, maxTokens, reasoning: thinkingLevel, onPayload: request.onPayload },
    );
    for await (const { type, delta = "" } of stream) {
      request.onChunk();
      if (type === "text_delta") request.onText?.(delta);
      if (type === "thinking_delta") request.onThinking?.(delta);
    }
    const { content, usage, stopReason, errorMessage } = await stream.result();
    if (stopReason === "error" || stopReason === "aborted") throw failure ?? new Error(errorMessage ?? stopReason);
    // OpenClaw's form of `usage` has `totalTokens` instead of `total`.
    return { content, usage: createUsage(usage), stopReason };
  };
  return (endpoint, request) =>
    sendRequest(endpoint, request).catch((error: unknown) => {
      throw classifyError(plugin, endpoint, error);
    });
}
