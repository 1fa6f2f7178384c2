import { assertResolved, type Config, findUnresolved, type TtsConfig } from "@oc/config";
import { type Clock, errorCode, getErrorMessage, type ProviderPool, trimToUndefined } from "@oc/core";
import {
  findProviderEntry,
  getPreferredProviderName,
  redactProviderError,
  resolveProviderConfig,
  resolveSettings,
  resolveTimeoutMs,
} from "./settings.ts";
import type {
  ProviderSettings,
  SkipReason,
  SpeechAttempt,
  SpeechCall,
  SpeechOutcome,
  SpeechProvider,
  SpeechRequest,
  SpeechTarget,
} from "./types.ts";

export interface SynthesisDeps {
  pool: ProviderPool<SpeechProvider>;
  clock: Clock;
}

/** An output mode: file, stream or telephony. */
export interface OutputMode<Audio> {
  /** Returns the provider's method for this mode, if it has one. */
  getMethod(provider: SpeechProvider): ((call: SpeechCall) => Promise<Audio>) | undefined;
  unsupported?: SkipReason;
  isEmpty(audio: Audio): boolean;
  /** Releases audio that arrived after the timeout. */
  discard?(audio: Audio): unknown;
  clean?(text: string): string;
}

interface SynthesisRequest<Audio> extends SpeechRequest {
  cfg: Config;
  target?: SpeechTarget;
  mode: OutputMode<Audio>;
}

type AttemptResult<Audio> = { row: SpeechAttempt; audio?: Audio };

function createSkippedResult(provider: string, reasonCode: SkipReason, error: string): AttemptResult<never> {
  return { row: { provider, outcome: "skipped", reasonCode, error: `${provider}: ${error}` } };
}

async function prepareCall(provider: SpeechProvider, call: SpeechCall): Promise<SpeechCall> {
  const changes = await provider.prepareSynthesis?.(call);
  if (!changes) return call;
  return {
    ...call,
    text: changes.text ?? call.text,
    providerConfig: { ...call.providerConfig, ...changes.providerConfig },
    providerOverrides: changes.providerOverrides
      ? { ...call.providerOverrides, ...changes.providerOverrides }
      : call.providerOverrides,
  };
}

async function tryProvider<Audio>(
  { pool, clock }: SynthesisDeps,
  request: SynthesisRequest<Audio>,
  settings: TtsConfig,
  provider: SpeechProvider,
): Promise<AttemptResult<Audio>> {
  const { id } = provider;
  const { cfg, text, target, agentId, mode } = request;
  const timeoutMs = resolveTimeoutMs(provider, settings, request.timeoutMs);
  const providerOverrides = findProviderEntry(provider, request.overrides?.providerOverrides);
  const startedAt = clock.now();
  let providerConfig: ProviderSettings | undefined;
  try {
    return await pool.attempt({ name: "The request", timeoutMs }, async (signal): Promise<AttemptResult<Audio>> => {
      assertResolved(findProviderEntry(provider, settings.providers));
      providerConfig = resolveProviderConfig(provider, cfg, settings, timeoutMs);
      const context = { cfg, providerConfig, timeoutMs, agentId, signal };
      if (!(await provider.isConfigured(context))) return createSkippedResult(id, "not_configured", "not configured");
      const method = mode.getMethod(provider);
      if (!method && mode.unsupported)
        return createSkippedResult(id, mode.unsupported, mode.unsupported.replaceAll("_", " "));

      const audio = await method?.call(
        provider,
        await prepareCall(provider, { ...context, text, providerOverrides, target }),
      );
      if (!audio || mode.isEmpty(audio)) throw new Error("The provider returned no audio");
      if (signal.aborted) await mode.discard?.(audio);
      return {
        audio,
        row: { provider: id, outcome: "success", reasonCode: "success", latencyMs: clock.now() - startedAt },
      };
    });
  } catch (thrown) {
    const isTimeout =
      errorCode(thrown) === "PROVIDER_TIMEOUT" || /^(Abort|Timeout)Error$/.test((thrown as Error)?.name);
    const error = `${id}: ${redactProviderError(getErrorMessage(thrown), providerConfig, providerOverrides)}`;
    return {
      row: {
        provider: id,
        outcome: "failed",
        reasonCode: isTimeout ? "timeout" : "provider_error",
        error,
        latencyMs: clock.now() - startedAt,
      },
    };
  }
}

async function findFirstConfigured(
  { pool }: SynthesisDeps,
  { cfg, agentId }: SynthesisRequest<unknown>,
  settings: TtsConfig,
  ordered: SpeechProvider[],
): Promise<SpeechProvider | undefined> {
  for (const provider of ordered) {
    const timeoutMs = resolveTimeoutMs(provider, settings);
    const isConfigured = pool.attempt({ name: provider.id, timeoutMs }, (signal) =>
      provider.isConfigured({
        cfg,
        providerConfig: resolveProviderConfig(provider, cfg, settings, timeoutMs),
        timeoutMs,
        agentId,
        signal,
      }),
    );
    if (await isConfigured.catch(() => false)) return provider;
  }
  return undefined;
}

/** Returns the providers to try. A string is the name of one that is not registered. */
async function listCandidates(
  deps: SynthesisDeps,
  request: SynthesisRequest<unknown>,
  settings: TtsConfig,
): Promise<(SpeechProvider | string)[]> {
  const ordered = deps.pool.list((provider) => provider.autoSelectOrder);
  const name = trimToUndefined(request.overrides?.provider) ?? getPreferredProviderName(request.cfg, settings);
  const first = name
    ? (deps.pool.find(name) ?? name.toLowerCase())
    : await findFirstConfigured(deps, request, settings, ordered);
  return [...new Set(first ? [first, ...ordered] : ordered)].slice(0, request.disableFallback ? 1 : undefined);
}

/** Tries each candidate in order, until one returns audio. */
export async function synthesizeSpeech<Audio>(
  deps: SynthesisDeps,
  request: SynthesisRequest<Audio>,
): Promise<{ outcome: SpeechOutcome; audio?: Audio }> {
  const settings = resolveSettings(request.cfg, request);
  const { maxTextLength = 4096 } = settings;
  const createFailure = (error: string): { outcome: SpeechOutcome } => ({ outcome: { success: false, error } });
  const unresolved = findUnresolved(settings, "provider");
  if (unresolved) return createFailure(unresolved);
  if (request.text?.length > maxTextLength)
    return createFailure(
      `The text is too long: ${request.text.length} characters, and tts.maxTextLength is ${maxTextLength}`,
    );
  const text = trimToUndefined(request.text) && (request.mode.clean?.(request.text) ?? request.text);
  if (!text) return createFailure("The text is empty: there is nothing to speak");

  const attempts: SpeechAttempt[] = [];
  const getHistory = (): Partial<SpeechOutcome> => ({
    attempts,
    attemptedProviders: attempts.map((row) => row.provider),
  });
  for (const candidate of await listCandidates(deps, request, settings)) {
    const { row, audio } =
      typeof candidate === "string"
        ? createSkippedResult(candidate, "no_provider_registered", "no provider registered")
        : await tryProvider(deps, { ...request, text }, settings, candidate);
    attempts.push(row);
    if (!audio) continue;
    const fallback = attempts.length > 1 && { fallbackFrom: attempts[0]?.provider };
    return {
      audio,
      outcome: { success: true, provider: row.provider, latencyMs: row.latencyMs, ...fallback, ...getHistory() },
    };
  }
  const reasons = attempts.map((row) => row.error).join("; ") || "no speech provider is registered";
  return { outcome: { success: false, error: `Text to speech failed: ${reasons}`, ...getHistory() } };
}
