import { type Config, findAgent, type TtsConfig } from "@oc/config";
import {
  findFirstPositive,
  getOwnProperty,
  isRecord,
  isSecretName,
  normalizeId,
  redactSecrets,
  redactText,
  trimToUndefined,
} from "@oc/core";
import type { ProviderSettings, SpeechProvider, SpeechRequest } from "./types.ts";

const SYNONYMS = [
  ["speakerVoice", "voice", "voiceName"],
  ["speakerVoiceId", "voiceId"],
];

/** Returns the object under the key `name`, ignoring case and outer white space. */
function findEntry(record: unknown, name: string | undefined): Record<string, unknown> | undefined {
  if (!isRecord(record) || !name) return undefined;
  const value =
    getOwnProperty(record, name) ?? Object.entries(record).find(([key]) => normalizeId(key) === normalizeId(name))?.[1];
  return isRecord(value) ? value : undefined;
}

export function mergeSettings(base: unknown, override: unknown): unknown {
  if (!isRecord(base) || !isRecord(override)) return override ?? base;
  const keys = Object.keys({ ...base, ...override });
  const merged = Object.fromEntries(
    keys.map((key) => [key, mergeSettings(getOwnProperty(base, key), getOwnProperty(override, key))]),
  );
  // A snapshot records its unresolved keys under a symbol.
  for (const layer of [base, override])
    for (const mark of Object.getOwnPropertySymbols(layer))
      Object.defineProperty(merged, mark, { value: Reflect.get(layer, mark), configurable: true });
  return merged;
}

/** Merges the top-level `tts` with the agent's, the channel's and the account's, in increasing precedence. */
export function resolveSettings(
  cfg: Config,
  scope: Pick<SpeechRequest, "agentId" | "channel" | "accountId"> = {},
): TtsConfig {
  const channel = findEntry(cfg.channels, scope.channel);
  const layers = [
    cfg.tts ?? findEntry(cfg.messages, "tts"),
    scope.agentId ? findAgent(cfg, scope.agentId)?.tts : undefined,
    channel?.tts,
    findEntry(channel?.accounts, scope.accountId)?.tts,
  ];
  return layers.filter(isRecord).reduce<unknown>(mergeSettings, {}) as TtsConfig;
}

/** Returns the provider name that the config selects, as written. */
export function getPreferredProviderName(cfg: Config, settings: TtsConfig): string | undefined {
  const model = cfg.agents?.defaults?.voiceModel;
  return (
    trimToUndefined(settings.provider) ??
    trimToUndefined((typeof model === "string" ? model : model?.primary)?.split("/")[0])
  );
}

export function resolveTimeoutMs(provider: SpeechProvider, settings: TtsConfig, requestedMs?: number): number {
  return findFirstPositive(requestedMs, settings.timeoutMs, provider.defaultTimeoutMs) ?? 30_000;
}

/** Returns the provider's entry in `byProvider`, under its id or an alias. */
export function findProviderEntry(
  { id, aliases = [] }: SpeechProvider,
  byProvider: unknown,
): ProviderSettings | undefined {
  return [id, ...aliases].map((name) => findEntry(byProvider, name)).find(Boolean);
}

export function resolveProviderConfig(
  provider: SpeechProvider,
  cfg: Config,
  settings: TtsConfig,
  timeoutMs: number,
): ProviderSettings {
  const entry = findProviderEntry(provider, settings.providers);
  const providerConfig = { ...entry };
  for (const names of SYNONYMS) {
    const value = names.map((name) => trimToUndefined(providerConfig[name])).find(Boolean);
    if (value) for (const name of names) providerConfig[name] ??= value;
  }
  const rawConfig = {
    ...settings,
    providers: { ...settings.providers, ...(entry && { [provider.id]: providerConfig }) },
  };
  return provider.resolveConfig?.({ cfg, rawConfig, timeoutMs }) ?? providerConfig;
}

/** Redacts the credentials of `settings` from a provider's error `message`: vendors quote the key that they reject. */
export function redactProviderError(message: string, ...settings: (ProviderSettings | undefined)[]): string {
  const secrets = settings
    .flatMap((fields) => Object.entries(fields ?? {}))
    .flatMap(([name, value]) => (isSecretName(name) ? trimToUndefined(value) : []));
  return redactText(redactSecrets(message, secrets), "vendor-error");
}
