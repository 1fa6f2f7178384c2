import { type Config, findAgent, type ModelConfig } from "@oc/config";
import { getOwnProperty, trimToUndefined, type Usage } from "@oc/core";
import { findModelConfig, locateProvider, type ModelRef } from "@oc/model-auth";

const DEFAULT_CONTEXT_WINDOW = 128_000;
const VENDOR_APIS: Record<string, string> = {
  anthropic: "anthropic-messages",
  google: "google-generative-ai",
  ollama: "ollama",
};
/** Matches `<provider> <api> <model>` for the vendors' own models. Each SDK maps `none` to a model's lowest setting. */
const THINKS_BY_DEFAULT =
  /^(openai openai-responses |anthropic anthropic-messages |google google-generative-ai gemini-(?!1\.|2\.0))/;

/** The formats of chat completions that have a field to turn thinking on and off. */
const SWITCHED_THINKING_FORMAT = /^(openrouter|deepseek|zai|together|qwen|qwen-chat-template)$/;

/** A model's configuration, with defaults applied. */
export interface ModelMetadata extends ModelRef, Pick<ModelConfig, "maxTokens" | "cost" | "compat"> {
  api: string;
  /** Absent for a provider that is neither configured nor a known vendor, such as a CLI backend. */
  baseUrl?: string;
  /** Tokens. */
  contextWindow: number;
  /** The part of `contextWindow` that turns may use. */
  contextTokens: number;
  /** Whether `contextWindow` comes from the config, and is not the default. */
  isContextWindowConfigured: boolean;
  /** The accepted input types, such as `text` and `image`. A model that the config does not list accepts both. */
  input: readonly string[];
  /** Whether requests may include a reasoning effort. */
  supportsEffort: boolean;
  /** Whether the thinking level `off` is sent as the effort `none`, because the model may think by default. */
  supportsNoEffort: boolean;
  /** The idle timeout: the longest time without a response chunk. */
  timeoutSeconds: number;
  /** The harness or CLI backend that the config names for the model, else for its provider. */
  agentRuntime?: string;
}

/** Returns the metadata of `ref` from `config`, the overrides of the agent `agentId` and the vendor defaults. */
export function describeModel(config: Config, ref: ModelRef, agentId?: string): ModelMetadata {
  const { provider, model } = ref;
  const settings = getOwnProperty(config.models?.providers, provider);
  const modelConfig = findModelConfig(config, ref);
  const { baseUrl, isLocal, isVendor } = locateProvider(config, provider);
  const isOpenAi = baseUrl?.startsWith("https://api.openai.com/") ?? false;
  const vendorApi = isOpenAi && isVendor ? "openai-responses" : getOwnProperty(VENDOR_APIS, provider);
  const api = modelConfig?.api ?? settings?.api ?? vendorApi ?? "openai-completions";
  const hasThinkingSwitch = SWITCHED_THINKING_FORMAT.test(modelConfig?.compat?.thinkingFormat ?? "");
  // Many chat completions servers reject `reasoning_effort`. The SDKs of the other formats check the model themselves.
  const supportsEffort =
    api === "openai-completions" || api === "ollama"
      ? modelConfig?.reasoning === true &&
        (hasThinkingSwitch || (modelConfig.compat?.supportsReasoningEffort ?? isOpenAi))
      : modelConfig?.compat?.supportsReasoningEffort !== false;
  const agent = agentId === undefined ? undefined : findAgent(config, agentId);
  const runtime = [`${provider}/${model}`, `${provider}/*`]
    .flatMap((key) => [agent?.models?.[key]?.agentRuntime, config.agents?.defaults?.models?.[key]?.agentRuntime])
    .find(Boolean);
  const configuredWindow =
    modelConfig?.contextWindow ?? settings?.contextWindow ?? modelConfig?.contextTokens ?? settings?.contextTokens;
  const contextWindow = configuredWindow ?? DEFAULT_CONTEXT_WINDOW;
  return {
    ...ref,
    api,
    baseUrl,
    contextWindow,
    contextTokens: Math.min(
      modelConfig?.contextTokens ?? Math.min(settings?.contextTokens ?? Infinity, contextWindow),
      agent?.contextTokens ?? config.agents?.defaults?.contextTokens ?? Infinity,
    ),
    isContextWindowConfigured: configuredWindow !== undefined,
    input: modelConfig ? (modelConfig.input ?? ["text"]) : ["text", "image"],
    maxTokens: modelConfig?.maxTokens ?? settings?.maxTokens,
    cost: modelConfig?.cost,
    compat: modelConfig?.compat,
    supportsEffort,
    supportsNoEffort:
      hasThinkingSwitch ||
      modelConfig?.compat?.supportedReasoningEfforts?.includes("none") ||
      THINKS_BY_DEFAULT.test(`${provider} ${api} ${model}`),
    timeoutSeconds: settings?.timeoutSeconds ?? (isLocal ? 300 : 120),
    agentRuntime: trimToUndefined(runtime?.id) ?? trimToUndefined(settings?.agentRuntime?.id),
  };
}

/** Returns the cost of `usage` in US dollars, or `undefined` for a model without prices. */
export function computeCostUsd({ cost }: Pick<ModelMetadata, "cost">, usage: Usage): number | undefined {
  const pricedKinds = (["input", "output", "cacheRead", "cacheWrite"] as const).filter(
    (kind) => cost?.[kind] !== undefined,
  );
  if (pricedKinds.length === 0) return undefined;
  return pricedKinds.reduce((sum, kind) => sum + usage[kind] * (cost?.[kind] ?? 0), 0) / 1_000_000;
}
