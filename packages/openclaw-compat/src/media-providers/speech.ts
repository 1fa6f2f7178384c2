import type { Config } from "@oc/config";
import { getOwnProperty, isRecord, normalizeId, OcError, omitUndefined, trimToUndefined } from "@oc/core";
import type { SpeechProvider } from "@oc/tts";
import { assertOkOrThrowProviderError } from "../http/response-body.ts";
import { type ProviderRequests, resolveProviderHttpRequestConfig, toBearerHeaders } from "../providers/requests.ts";
import { readProviderBinaryResponse } from "../providers/responses.ts";
import { asFiniteNumberInRange, parseStrictFiniteNumber } from "../util/numbers.ts";

type Settings = Record<string, unknown>;

export interface CompatibleSpeechOptions {
  id: string;
  label: string;
  autoSelectOrder?: number;
  models: readonly string[];
  voices: readonly string[];
  defaultModel: string;
  defaultVoice: string;
  defaultBaseUrl: string;
  /** The environment variable with the key. */
  envKey: string;
  responseFormats: readonly string[];
  defaultResponseFormat: string;
  voiceCompatibleResponseFormats: readonly string[];
  /** The key under `tts.providers`. Default: `id`. */
  configKey?: string;
  normalizeModel?(model: string | undefined, fallback: string): string;
  readExtraConfig?(rawConfig: Settings): Settings;
  extraHeaders?: Record<string, string>;
  extraJsonBodyFields?: readonly { configKey: string; requestKey?: string }[];
}

const throwInvalidSetting = (message: string): never => {
  throw new OcError("TTS_INVALID_INPUT", message);
};

export function requireInRange(value: number, min: number, max: number, label: string): void {
  if (!(value >= min && value <= max)) throwInvalidSetting(`${label} must be between ${min} and ${max}`);
}

export function normalizeSeed(seed?: number | null): number | undefined {
  if (seed == null) return undefined;
  requireInRange(Math.floor(seed), 0, 2 ** 32 - 1, "seed");
  return Math.floor(seed);
}

function normalizeChoice(value: string | undefined, pattern: RegExp, message: string): string | undefined {
  const normalized = normalizeId(value) || undefined;
  return !normalized || pattern.test(normalized) ? normalized : throwInvalidSetting(message);
}

export const normalizeLanguageCode = (code?: string): string | undefined =>
  normalizeChoice(code, /^[a-z]{2}$/, "languageCode must have two letters, as in ISO 639-1");

export const normalizeApplyTextNormalization = (mode?: string): string | undefined =>
  normalizeChoice(mode, /^(auto|on|off)$/, "applyTextNormalization must be auto, on or off");

export const resolveSpeechProviderApiKey = (...candidates: unknown[]): string | undefined =>
  candidates.map(trimToUndefined).find(Boolean);

/** Parses a numeric voice setting of a `[[tts:...]]` directive. It has no effect unless the policy allows voice settings. */
export function parseSpeechDirectiveNumberOverride(params: {
  ctx: { value: string; policy: { allowVoiceSettings: boolean }; currentOverrides?: Settings };
  overrideKey: string;
  range: Parameters<typeof asFiniteNumberInRange>[1];
  warning(value: string): string;
  mergeCurrentOverrides?: boolean;
}): { handled: true; overrides?: Settings; warnings?: string[] } {
  const { value: text, policy, currentOverrides } = params.ctx;
  if (!policy.allowVoiceSettings) return { handled: true };
  const value = asFiniteNumberInRange(parseStrictFiniteNumber(text), params.range);
  if (value === undefined) return { handled: true, warnings: [params.warning(text)] };
  return {
    handled: true,
    overrides: { ...(params.mergeCurrentOverrides && currentOverrides), [params.overrideKey]: value },
  };
}

/** Creates a provider for `/audio/speech`. Its settings fall back to `models.providers.<id>`, and its key to `envKey`. */
export function createCompatibleSpeechProvider(
  requests: ProviderRequests,
  options: CompatibleSpeechOptions,
): SpeechProvider {
  const { id, label, autoSelectOrder, defaultModel, models, voices, defaultBaseUrl } = options;
  const readSetting = (cfg: Config | undefined, settings: Settings, key: "apiKey" | "baseUrl") =>
    trimToUndefined(settings[key]) ?? trimToUndefined(getOwnProperty(cfg?.models?.providers, id)?.[key]);
  const findApiKey = (cfg: Config | undefined, settings: Settings) =>
    readSetting(cfg, settings, "apiKey") ?? trimToUndefined(process.env[options.envKey]);

  return {
    id,
    label,
    autoSelectOrder,
    defaultModel,
    models,
    voices,
    isConfigured: ({ cfg, providerConfig }) => Boolean(findApiKey(cfg, providerConfig)),
    listVoices: async () => voices.map((voice) => ({ id: voice, name: voice })),

    resolveConfig({ rawConfig }) {
      const section = getOwnProperty(rawConfig.providers, options.configKey ?? id);
      const settings = isRecord(section) ? section : {};
      return { ...settings, voice: settings.voice ?? settings.voiceId, ...options.readExtraConfig?.(settings) };
    },

    parseDirectiveToken({ key, value, policy }) {
      const field = /^(voice|model)(_?id)?$/.exec(key)?.[1];
      if (!field) return { handled: false };
      const isAllowed = field === "voice" ? policy.allowVoice : policy.allowModelId;
      return { handled: true, ...(isAllowed && { overrides: { [field]: value } }) };
    },

    async synthesize({ text, cfg, providerConfig, providerOverrides, timeoutMs, signal }) {
      const apiKey = findApiKey(cfg, providerConfig);
      if (!apiKey) throw new OcError("missing-provider-auth", `There is no key for ${id}. Set ${options.envKey}`);
      const settings = { ...providerConfig, ...omitUndefined(providerOverrides ?? {}) };
      const format = normalizeId(settings.responseFormat) || options.defaultResponseFormat;
      if (!options.responseFormats.includes(format))
        throwInvalidSetting(`The responseFormat of ${id} must be one of: ${options.responseFormats.join(", ")}`);
      const model = trimToUndefined(settings.model);
      const extraFields = (options.extraJsonBodyFields ?? []).map(({ configKey, requestKey = configKey }) => [
        requestKey,
        providerConfig[configKey],
      ]);
      const body = {
        model: options.normalizeModel?.(model, defaultModel) ?? model ?? defaultModel,
        input: text,
        voice: settings.voice ?? options.defaultVoice,
        response_format: format,
        speed: settings.speed,
        ...Object.fromEntries(extraFields),
      };
      const endpoint = resolveProviderHttpRequestConfig({
        baseUrl: readSetting(cfg, providerConfig, "baseUrl"),
        defaultBaseUrl,
        defaultHeaders: { ...toBearerHeaders(apiKey), ...options.extraHeaders },
      });
      const url = `${endpoint.baseUrl}/audio/speech`;
      const { response, release } = await requests.postJsonRequest({ ...endpoint, url, body, timeoutMs, signal });
      const errorLabel = `${label} speech synthesis failed`;
      const audioBuffer = await assertOkOrThrowProviderError(response, errorLabel)
        .then(() => readProviderBinaryResponse(response, errorLabel, "audio"))
        .finally(release);
      const voiceCompatible = options.voiceCompatibleResponseFormats.includes(format);
      return { audioBuffer, outputFormat: format, fileExtension: `.${format}`, voiceCompatible };
    },
  };
}
