import { isRecord } from "@oc/core";
import type { ProviderHooks, StreamTool } from "@oc/model-auth";
import { omitKeywords } from "@oc/providers";
import { MOONSHOT_THINKING_HOOKS } from "./moonshot-thinking.ts";
import { createOpenRouterWrapper, isProxyReasoningUnsupported } from "./reasoning.ts";
import { createToolStreamWrapper } from "./stream-wrappers.ts";

/** A router that selects the model itself gets no effort, because that model may not reason. */
const PROXY_THINKING_HOOKS: ProviderHooks = {
  wrapStreamFn({ streamFn, modelId, thinkingLevel }) {
    const omitsEffort = /(^|\/|kilo-)auto(\/|$)/.test(modelId) || isProxyReasoningUnsupported(modelId);
    return createOpenRouterWrapper(streamFn, omitsEffort ? undefined : thinkingLevel);
  },
};

/** llama-server compiles tool schemas to a grammar, which fails for many patterns and for long repetitions. */
const LLAMA_CPP_TOOL_HOOKS: ProviderHooks = {
  normalizeToolSchemas: ({ tools }) =>
    tools.map((tool) => ({ ...tool, parameters: omitKeywords({ ...tool.parameters }, ["pattern", "maxLength"]) })),
};

/** Replaces each `anyOf` and `oneOf` with an `enum` if its variants are constants, else with its first variant. */
function flattenUnions(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(flattenUnions);
  if (!isRecord(schema)) return schema;
  const keyword = ["anyOf", "oneOf"].find((name) => Array.isArray(schema[name]));
  const { [keyword ?? ""]: union, ...others } = schema;
  const flattened = Object.fromEntries(Object.entries(others).map(([key, value]) => [key, flattenUnions(value)]));
  if (!Array.isArray(union)) return flattened;

  const variants = union.map(flattenUnions).filter(isRecord);
  const nonNull = variants.filter(({ type }) => type !== "null");
  const { const: _firstValue, ...first } = nonNull[0] ?? {};
  const values = nonNull.map((variant) => ("const" in variant ? [variant.const] : variant.enum));
  return {
    ...(values.every(Array.isArray) ? { ...first, enum: values.flat() } : nonNull[0]),
    ...flattened,
    ...(nonNull.length < variants.length && { nullable: true }),
  };
}

/** The root's union is left to the transport, which merges its variants. */
export function normalizeDeepSeekToolSchemas({ tools }: { tools: readonly StreamTool[] }): StreamTool[] {
  return tools.map((tool) => {
    const entries = Object.entries(tool.parameters ?? {}).map(([key, value]) => [key, flattenUnions(value)]);
    return { ...tool, parameters: Object.fromEntries(entries) };
  });
}

/** The builders of hooks that several providers share. `warn` receives each family that is not implemented. */
export function createHookFamilies(warn: (message: string) => void) {
  function createBuilder(kind: string, families: Record<string, ProviderHooks>): (family: string) => ProviderHooks {
    return (family) => {
      if (!families[family]) warn(`The provider ${kind} family ${family} has no effect on this host`);
      return families[family] ?? {};
    };
  }

  return {
    // The transports already convert schemas for OpenAI and Gemini.
    buildProviderToolCompatFamilyHooks: createBuilder("tool", {
      deepseek: { normalizeToolSchemas: normalizeDeepSeekToolSchemas },
      "llamacpp-gbnf": LLAMA_CPP_TOOL_HOOKS,
      openai: {},
      gemini: {},
    }),
    buildProviderStreamFamilyHooks: createBuilder("stream", {
      "openrouter-thinking": PROXY_THINKING_HOOKS,
      "kilocode-thinking": PROXY_THINKING_HOOKS,
      "moonshot-thinking": MOONSHOT_THINKING_HOOKS,
      "tool-stream-default-on": {
        wrapStreamFn: ({ streamFn, extraParams }) =>
          createToolStreamWrapper(streamFn, extraParams?.tool_stream !== false),
      },
    }),
  };
}
