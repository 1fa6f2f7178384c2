import { type Config, type ConfigService, getDefaultAgentId, selectApplicableRuntimeConfig } from "@oc/config";
import { createMediaGeneration, type MediaGeneration } from "@oc/media-generation";
import {
  createMediaUnderstanding,
  type MediaUnderstanding,
  type MediaUnderstandingDeps,
} from "@oc/media-understanding";
import type { VendorDeps } from "@oc/providers";
import { createGenerationProviders } from "@oc/providers/generation";
import { createSearchProviders } from "@oc/providers/search";
import { createSpeechProviders } from "@oc/providers/speech";
import { createCompatibleTranscriber, createUnderstandingProviders } from "@oc/providers/understanding";
import { createTts, type Tts, type TtsDeps } from "@oc/tts";
import { createWebSearch, type WebSearch } from "@oc/web-search";

/** The services that delegate to providers, built in or registered by plugins. */
export interface MediaServices {
  tts: Tts;
  mediaUnderstanding: MediaUnderstanding;
  mediaGeneration: MediaGeneration;
  webSearch: WebSearch;
}

export interface MediaServicesDeps extends VendorDeps, Pick<MediaUnderstandingDeps, "agentDirOf" | "onUsage"> {
  config: ConfigService;
  /** Returns a registered channel's `capabilities`. */
  capabilitiesOf: TtsDeps["capabilitiesOf"];
}

export function createMediaServices(baseDeps: MediaServicesDeps): MediaServices {
  const { config, auth, media } = baseDeps;
  const deps = {
    ...baseDeps,
    configFor: (inputConfig?: Config): Config =>
      selectApplicableRuntimeConfig({
        inputConfig,
        runtimeConfig: config.current(),
        runtimeSourceConfig: config.source(),
      }) ?? {},
    hasKey: (cfg: Config, provider: string) =>
      auth.hasCredential({ config: cfg, provider, agentId: getDefaultAgentId(cfg) }),
  };
  return {
    tts: createTts({ ...deps, builtIn: createSpeechProviders(deps), tempDir: media.tempDir }),
    mediaUnderstanding: createMediaUnderstanding({
      ...deps,
      builtIn: createUnderstandingProviders(deps),
      transcribeCompatible: createCompatibleTranscriber(deps),
    }),
    mediaGeneration: createMediaGeneration({ ...deps, builtIn: createGenerationProviders(deps) }),
    webSearch: createWebSearch({ ...deps, builtIn: createSearchProviders(deps) }),
  };
}
