import { type Config, createConfig, type SourceConfig } from "@oc/config";
import { type Clock, getOwnProperty, type Logger, omitUndefined } from "@oc/core";
import {
  type CompleteParams,
  type CompleteResult,
  createLlmHost,
  LlmError,
  type PluginLlm,
  type SchemaOutput,
  type StructuredParams,
  type StructuredResult,
} from "@oc/llm-host";
import { createModelAuth, resolveProviderId } from "@oc/model-auth";
import { createTransports, type ProvidersDeps } from "./transports.ts";

/** The id in `audit.caller`. */
const CALLER_ID = "application";

/** The options of `createLlm` and `complete`. */
export interface LlmOptions extends ProvidersDeps {
  /** `provider/model`. Default: the model in `config`, else the default model of the first vendor that has a key. */
  model?: string;
  /** The key of the provider of `model`. Default: the vendor's variable in `env`, such as `OPENAI_API_KEY`. */
  apiKey?: string;
  /** The endpoint of the provider of `model`. Default: the vendor's. */
  baseUrl?: string;
  /** The wire format of that endpoint. Default: the vendor's, else `openai-completions`. */
  api?: string;
  /** Settings in the format of the config file, such as prices and aliases. The options above override them. */
  config?: Config | SourceConfig;
  clock?: Clock;
  logger?: Logger;
}

/** `api.runtime.llm` without a host. Each call may select any `model`. */
export interface Llm extends Pick<PluginLlm, "complete" | "stream">, AsyncDisposable {
  /** Aborts the calls in progress with `LLM_CLOSED`, closes the connections, and stops any local service. */
  close(): Promise<void>;
}

/** Returns `options.config` with the provider settings of `options`, and a policy that allows every override. */
function buildConfig({ model, apiKey, baseUrl, api, ...options }: LlmOptions): Config {
  const config = (options.config ?? {}) as Config;
  const plugins = { entries: { [CALLER_ID]: { llm: { allowModelOverride: true, allowAgentIdOverride: true } } } };
  const overrides = omitUndefined({ apiKey, baseUrl, api });
  if (Object.keys(overrides).length === 0) return { ...config, plugins };
  const providerName = /^([^/]+)\/./.exec(model ?? "")?.[1];
  if (!providerName)
    throw new LlmError("LLM_INVALID_INPUT", 'With apiKey, baseUrl or api, model must have the form "provider/model"');
  const providerId = resolveProviderId(config, providerName);
  const provider = { ...getOwnProperty(config.models?.providers, providerId), ...overrides };
  const providers = { ...config.models?.providers, [providerId]: provider };
  return { ...config, plugins, models: { ...config.models, providers } };
}

/** Creates a model client that needs no host, database or file. It reuses its connections until it is closed. */
export function createLlm(options: LlmOptions = {}): Llm {
  const { fetch, clock, logger } = options;
  const config = createConfig({ path: "openclaw.json", source: buildConfig(options), env: options.env, logger });
  const { env } = config;
  const auth = createModelAuth({ config, env, clock, logger });
  const transports = createTransports({ fetch, env });
  const host = createLlmHost({ config, auth, transports, env, clock, logger, fetch });
  const llm = host.forPlugin({ id: CALLER_ID });
  const withModel = (params: CompleteParams): CompleteParams => ({ ...params, model: params?.model ?? options.model });
  return {
    complete: ((params: CompleteParams) => llm.complete(withModel(params))) as Llm["complete"],
    stream: ((params: CompleteParams) => llm.stream(withModel(params))) as Llm["stream"],
    close: host.close,
    [Symbol.asyncDispose]: host.close,
  };
}

/** Makes one `llm.complete` call without a host, and leaves nothing open. For many calls, `createLlm` is faster. */
export function complete<Schema extends object>(
  params: StructuredParams<Schema> & LlmOptions,
): Promise<StructuredResult<SchemaOutput<Schema>>>;
export function complete(params: CompleteParams & LlmOptions): Promise<CompleteResult>;
export async function complete(params: CompleteParams & LlmOptions): Promise<CompleteResult> {
  await using llm = createLlm(params);
  return await llm.complete(params);
}
