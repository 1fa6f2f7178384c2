import type { Config } from "@oc/config";
import type { Env, ProviderPool, ProviderPoolDeps } from "@oc/core";
import type { LlmHost, UsageRecord } from "@oc/llm-host";
import type { Media } from "@oc/media";
import type { ModelAuth } from "@oc/model-auth";
import type { RunCommand } from "@oc/system";
import type { MediaUnderstandingProvider } from "./types.ts";

export interface MediaUnderstandingDeps extends ProviderPoolDeps<MediaUnderstandingProvider> {
  media: Pick<Media, "readRemoteMediaBuffer" | "tempDir">;
  /** For `cli` entries. */
  runCommand: RunCommand;
  /** Returns the agent's directory, which providers receive as `agentDir`. */
  agentDirOf(cfg: Config, agentId: string): string;
  /** Without it, keys come only from a provider's `resolveAuth`. */
  auth?: Pick<ModelAuth, "resolve" | "hasCredential">;
  /** Describes images with any configured model that accepts image input. */
  llm?: Pick<LlmHost, "resolveModels" | "generate">;
  /** Serves audio for an entry whose provider has an address and no plugin. */
  transcribeCompatible?: MediaUnderstandingProvider["transcribeAudio"];
  /** Returns the effective config for a call's `cfg`, which may be absent. Default: `cfg`, else `{}`. */
  configFor?(cfg: Config | undefined): Config;
  /** Receives the usage that providers report for audio and video, whose requests bypass `llm`. */
  onUsage?(record: UsageRecord): void;
  env?: Env;
}

export type Deps = MediaUnderstandingDeps & { pool: ProviderPool<MediaUnderstandingProvider> };
