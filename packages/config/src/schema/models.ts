import * as v from "valibot";
import { defineSection, positiveNumber, strings } from "./common.ts";

const nonNegative = v.pipe(v.number(), v.minValue(0));
const finiteNumber = v.pipe(v.number(), v.finite("a finite number"));
const agentRuntime = defineSection({ id: v.string() });
const HTTP_URL = "a URL that starts with http:// or https://";
const httpUrl = v.pipe(v.string(), v.url(HTTP_URL), v.regex(/^https?:\/\//i, HTTP_URL));
/** OpenClaw writes `local://` for a model that it runs in its own process. That must not invalidate the whole config. */
const providerUrl = v.pipe(v.string(), v.url(HTTP_URL), v.regex(/^(?:https?|local):\/\//i, HTTP_URL));

const headers = v.record(v.string(), v.string());
const jsonObject = v.record(v.string(), v.unknown());
const stopSequences = v.union([v.string(), strings]);

/** The defaults of a model request. OpenClaw accepts most keys in two spellings. */
export const modelParams = defineSection({
  thinking: v.unknown(),
  temperature: finiteNumber,
  topP: finiteNumber,
  top_p: finiteNumber,
  topK: finiteNumber,
  top_k: finiteNumber,
  maxTokens: positiveNumber,
  max_tokens: positiveNumber,
  frequencyPenalty: finiteNumber,
  frequency_penalty: finiteNumber,
  presencePenalty: finiteNumber,
  presence_penalty: finiteNumber,
  seed: finiteNumber,
  stop: stopSequences,
  cacheRetention: v.picklist(["none", "short", "long"]),
  serviceTier: v.string(),
  service_tier: v.string(),
  extraBody: jsonObject,
  extra_body: jsonObject,
  chat_template_kwargs: jsonObject,
  provider: jsonObject,
  num_ctx: finiteNumber,
  keep_alive: v.union([v.string(), v.number()]),
});

const model = v.looseObject({
  ...defineSection({
    name: v.string(),
    api: v.string(),
    reasoning: v.boolean(),
    input: strings,
    contextWindow: positiveNumber,
    contextTokens: positiveNumber,
    maxTokens: positiveNumber,
    headers,
    params: modelParams,
    thinkingLevelMap: v.record(v.string(), v.unknown()),
    cost: defineSection({ input: nonNegative, output: nonNegative, cacheRead: nonNegative, cacheWrite: nonNegative }),
    compat: defineSection({
      supportsReasoningEffort: v.boolean(),
      supportedReasoningEfforts: strings,
      reasoningEffortMap: jsonObject,
      thinkingFormat: v.picklist(["openai", "openrouter", "deepseek", "zai", "together", "qwen", "qwen-chat-template"]),
      maxTokensField: v.string(),
      supportsTools: v.boolean(),
      supportsTemperature: v.boolean(),
      supportsDeveloperRole: v.boolean(),
      supportsPromptCacheKey: v.boolean(),
      supportsUsageInStreaming: v.boolean(),
      requiresStringContent: v.boolean(),
      requiresToolResultName: v.boolean(),
      requiresAssistantAfterToolResult: v.boolean(),
      requiresReasoningContentOnAssistantMessages: v.boolean(),
      unsupportedToolSchemaKeywords: strings,
    }),
  }).entries,
  id: v.string(),
});

const localService = v.looseObject({
  ...defineSection({
    args: strings,
    cwd: v.string(),
    env: v.record(v.string(), v.string()),
    healthUrl: httpUrl,
    readyTimeoutMs: positiveNumber,
    idleStopMs: nonNegative,
  }).entries,
  command: v.string(),
});

const provider = defineSection({
  baseUrl: providerUrl,
  api: v.string(),
  apiKey: v.string(),
  auth: v.picklist(["api-key", "oauth", "token", "aws-sdk"]),
  authHeader: v.boolean(),
  headers,
  request: defineSection({
    headers,
    auth: v.variant("mode", [
      v.looseObject({ mode: v.literal("provider-default") }),
      v.looseObject({ mode: v.literal("authorization-bearer"), token: v.optional(v.string()) }),
      v.looseObject({
        ...defineSection({ value: v.string(), prefix: v.string() }).entries,
        mode: v.literal("header"),
        headerName: v.string(),
      }),
    ]),
  }),
  contextWindow: positiveNumber,
  contextTokens: positiveNumber,
  maxTokens: positiveNumber,
  params: modelParams,
  timeoutSeconds: positiveNumber,
  agentRuntime,
  localService,
  models: v.array(model),
});

export const models = defineSection({
  mode: v.picklist(["merge", "replace"]),
  providers: v.record(v.string(), provider),
});

/** `agents.defaults.models`, by `provider/model`. */
export const modelSettings = v.record(
  v.string(),
  defineSection({ alias: v.string(), agentRuntime, params: modelParams }),
);

/** An agent's `models`. */
export const agentModelSettings = v.record(v.string(), defineSection({ agentRuntime, params: modelParams }));

/** The overrides that a plugin may make, under its entry's `llm` or `subagent`. */
export const overridePolicy = { allowModelOverride: v.boolean(), allowedModels: strings };

export type ProviderConfig = v.InferOutput<typeof provider>;
export type ModelParams = v.InferOutput<typeof modelParams>;
export type ModelConfig = v.InferOutput<typeof model>;
export type LocalServiceConfig = v.InferOutput<typeof localService>;
