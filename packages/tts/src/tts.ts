import { tmpdir } from "node:os";
import { convertMarkdownTables, stripInlineMarkdown } from "@oc/channel-text";
import { assertResolved, type Config, type TtsConfig } from "@oc/config";
import {
  createProviderPool,
  getErrorMessage,
  OcError,
  type ProviderPool,
  type ProviderPoolDeps,
  systemClock,
} from "@oc/core";
import { createAudioFiles } from "./audio-files.ts";
import { parseDirectives } from "./directives.ts";
import {
  findProviderEntry,
  getPreferredProviderName,
  mergeSettings,
  resolveProviderConfig,
  resolveSettings,
  resolveTimeoutMs,
} from "./settings.ts";
import { type OutputMode, synthesizeSpeech } from "./synthesize-speech.ts";
import type {
  PluginTts,
  SpeechAudio,
  SpeechPcm,
  SpeechProvider,
  SpeechRequest,
  SpeechStream,
  SpeechTarget,
} from "./types.ts";

const OPTIONAL_METHODS = [
  "resolveConfig",
  "prepareSynthesis",
  "streamSynthesize",
  "synthesizeTelephony",
  "listVoices",
  "parseDirectiveToken",
];

export interface TtsDeps extends ProviderPoolDeps<SpeechProvider> {
  /** Returns the effective config for a call's `cfg`, which may be absent. Default: `cfg`, else `{}`. */
  configFor?(requestedConfig: Config | undefined): Config;
  /** Returns the directory for audio files. Default: the system's temporary directory. */
  tempDir?(): string;
  /** Returns a channel's `capabilities`, which may request voice notes. */
  capabilitiesOf?(channel: string): { tts?: { voice?: { synthesisTarget?: SpeechTarget } } } | undefined;
}

export interface Tts extends Pick<ProviderPool<SpeechProvider>, "register"> {
  forPlugin(): PluginTts;
  /** Aborts the requests in progress. */
  close(): void;
}

/** A heading, a quote, a fence, a rule or a bullet. */
const BLOCK_MARK = /^ {0,3}(?:#{1,6} +|> ?|(?:`{3,}|~{3,})[^`\n]*$|[-*_]{3,}$|[-*+•] (?=\D))/gm;
/** Markdown reads `2*3*4` as 234 with an italic 3. */
const TIMES = /(?<=\d)\*(?=\d)/g;

const FILE: OutputMode<SpeechAudio> = {
  getMethod: (provider) => provider.synthesize,
  isEmpty: (audio) => !audio.audioBuffer?.length,
  clean: (text) =>
    stripInlineMarkdown(convertMarkdownTables(text, "bullets").replace(BLOCK_MARK, "").replace(TIMES, "×")).trim(),
};

const STREAM: OutputMode<SpeechStream> = {
  getMethod: (provider) => provider.streamSynthesize,
  unsupported: "unsupported_for_streaming",
  isEmpty: (audio) => !audio.audioStream,
  discard: (audio) => audio.release?.(),
};

const TELEPHONY: OutputMode<SpeechPcm> = {
  getMethod: (provider) => provider.synthesizeTelephony,
  unsupported: "unsupported_for_telephony",
  isEmpty: (audio) => !audio.audioBuffer?.length,
};

/** Creates the service behind `api.runtime.tts`. */
export function createTts(options: TtsDeps = {}): Tts {
  const {
    clock = systemClock,
    configFor = (requestedConfig) => requestedConfig ?? {},
    tempDir = tmpdir,
    capabilitiesOf,
  } = options;
  const pool = createProviderPool(options, ["isConfigured", "synthesize"], OPTIONAL_METHODS);
  const files = createAudioFiles(tempDir, clock);
  const resolveTarget = ({ channel }: SpeechRequest): SpeechTarget =>
    (channel && capabilitiesOf?.(channel)?.tts?.voice?.synthesisTarget) || "audio-file";
  const synthesizeRequest = <Audio>(mode: OutputMode<Audio>, request: SpeechRequest, target?: SpeechTarget) =>
    synthesizeSpeech({ pool, clock }, { ...request, cfg: configFor(request.cfg), target, mode });

  const api: PluginTts = {
    async textToSpeech(request) {
      const target = resolveTarget(request);
      const { outcome, audio } = await synthesizeRequest(FILE, request, target);
      if (!audio) return outcome;
      const { audioBuffer, fileExtension, outputFormat, voiceCompatible } = audio;
      const audioAsVoice = target === "voice-note" && voiceCompatible === true;
      return files.write(audioBuffer, fileExtension).then(
        (audioPath) => ({ ...outcome, audioPath, outputFormat, voiceCompatible, audioAsVoice, target }),
        (error) => ({ ...outcome, success: false, error: `Cannot write the audio: ${getErrorMessage(error)}` }),
      );
    },

    async textToSpeechStream(request) {
      const { outcome, audio } = await synthesizeRequest(STREAM, request, resolveTarget(request));
      return { ...audio, ...outcome, ...(audio && { release: async () => audio.release?.() }) };
    },

    async textToSpeechTelephony(request) {
      const { outcome, audio } = await synthesizeRequest(TELEPHONY, request);
      return { ...audio, ...outcome };
    },

    async listVoices({ provider: name, cfg: requestedConfig, apiKey, baseUrl }) {
      const provider = pool.find(name);
      if (!provider) throw new OcError("TTS_UNKNOWN_PROVIDER", `The speech provider ${name} is not registered`);
      const list = provider.listVoices?.bind(provider);
      if (!list)
        throw new OcError("TTS_UNSUPPORTED", `The speech provider ${provider.id} does not support listing voices`);
      const cfg = configFor(requestedConfig);
      const settings = resolveSettings(cfg);
      assertResolved(findProviderEntry(provider, settings.providers));
      const timeoutMs = resolveTimeoutMs(provider, settings);
      const providerConfig = resolveProviderConfig(provider, cfg, settings, timeoutMs);
      return pool.attempt({ name: provider.id, timeoutMs }, (signal) =>
        list({ cfg, providerConfig, apiKey, baseUrl, timeoutMs, signal }),
      );
    },

    async prepareTtsRequest({ cfg: requestedConfig, text, override }) {
      const base = configFor(requestedConfig);
      const tts = mergeSettings(resolveSettings(base), override) as TtsConfig;
      const cfg = override ? { ...base, tts } : base;
      return { cfg, directives: parseDirectives(pool, text, tts, getPreferredProviderName(cfg, tts)) };
    },
  };

  return {
    register: pool.register,
    forPlugin: () => ({ ...api }),
    close() {
      pool.close();
      files.close();
    },
  };
}
