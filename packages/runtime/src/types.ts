import type { Agent, PluginAgent, PluginHeartbeats, PluginSubagents } from "@oc/agent";
import type { BlobStoreAdapter, PluginBlobStores } from "@oc/blob-store";
import type { PairingStoreAdapter, PluginChannel } from "@oc/channel";
import type { Config, ConfigService, PluginConfigApi, SourceConfig } from "@oc/config";
import type { Clock, Env, Logger, Observer } from "@oc/core";
import type { Database } from "@oc/db";
import type { DeviceAdapter, PluginGateway, PluginNodes } from "@oc/gateway";
import type { PluginIngressDrains } from "@oc/ingress-drain";
import type { IngressAdapter, PluginIngressQueues } from "@oc/ingress-queue";
import type { KeyedStoreAdapter, PluginKeyedStores } from "@oc/keyed-store";
import type { LeaseAdapter, PluginLeases } from "@oc/lease";
import type {
  PluginCatalogTargets,
  PluginLlm,
  PluginModelConfig,
  PluginSubagentCompletions,
  PluginThinking,
  Transport,
} from "@oc/llm-host";
import type { PluginMedia } from "@oc/media";
import type { PluginMediaGeneration } from "@oc/media-generation";
import type { PluginMediaUnderstanding } from "@oc/media-understanding";
import type { AuthProfileAdapter, PluginModelAuth } from "@oc/model-auth";
import type { PluginSandbox, SandboxAdapter } from "@oc/sandbox";
import type { SchedulerAdapter } from "@oc/scheduler";
import type { PluginSessions, SessionAdapter } from "@oc/session-store";
import type { PluginLogging, PluginSystem } from "@oc/system";
import type { PluginTasks, TaskFlowAdapter } from "@oc/task-flow";
import type { Masker, Transcripts } from "@oc/transcript-runtime";
import type { PluginTts } from "@oc/tts";
import type { PluginWebSearch } from "@oc/web-search";

/** Replacements for storage and other external systems. An omitted store uses the runtime's database. */
export interface Adapters {
  keyedStore?: KeyedStoreAdapter;
  blobStore?: BlobStoreAdapter;
  taskFlow?: TaskFlowAdapter;
  ingressQueue?: IngressAdapter;
  lease?: LeaseAdapter;
  /** Scheduled jobs and their history. */
  scheduler?: SchedulerAdapter;
  /** Pairing requests and approved senders. */
  pairing?: PairingStoreAdapter;
  /** Sessions and their transcripts. */
  sessions?: SessionAdapter;
  /** Masks credentials in transcripts; `false` stores messages as they are. */
  transcriptMask?: Masker | false;
  /** Stored model credentials. */
  authProfiles?: AuthProfileAdapter;
  /** The container engine. */
  sandbox?: SandboxAdapter;
  /** The devices and nodes that are paired with the gateway. */
  devices?: DeviceAdapter;
  /** Model transports by `api` name. They extend or override the built-in ones. */
  transports?: Record<string, Transport>;
  /** The transport to use when neither the config nor the environment selects a model. */
  standInModel?: Transport;
}

export interface RuntimeOptions {
  /** Default `OPENCLAW_STATE_DIR`, else `~/.oc`. */
  stateDir?: string;
  /** Default `OPENCLAW_CONFIG_PATH`, else `openclaw.json` in the state directory. */
  configPath?: string;
  /** Replaces the config file: its content as a read-only object, or an open config service, which the runtime closes. */
  config?: Config | SourceConfig | ConfigService;
  /** Default: SQLite at `state/oc.sqlite` in the state directory. The runtime closes it. */
  database?: Database;
  adapters?: Adapters;
  /** Default `process.env`. */
  env?: Env;
  /** Also assigns the variables of `.env` and the config's `env` to `env`, for plugins that read `process.env`. Default `false`. */
  exportEnv?: boolean;
  /** Default: the system clock. */
  clock?: Clock;
  /** Receives the failures that the services cannot throw. */
  logger?: Logger;
  /** Implements `api.runtime.logging`. Default: redacted lines go to `logger`. */
  logging?: PluginLogging;
  /** Receives the services' operations, for traces and metrics. A host supplies that of `@oc/telemetry`. */
  observer?: Observer;
  /** Used for requests to vendors and for media downloads. Default: the global `fetch`. */
  fetch?: typeof globalThis.fetch;
}

/** `api.runtime`: the host's services, bound to one plugin. */
export interface PluginRuntime extends PluginMediaGeneration {
  /** The version of `@oc/runtime`. The host gives a plugin that names an OpenClaw version the release that oc follows. */
  version: string;
  /** Reads the current config, and writes the config file. */
  config: PluginConfigApi;
  /** Loggers that write to the host's log. */
  logging: PluginLogging;
  /** Reports whether a session is confined to its workspace. */
  sandbox: PluginSandbox;
  /** Listeners for agent runs and transcript changes. */
  events: Pick<Agent, "onAgentEvent"> & Pick<Transcripts, "onSessionTranscriptUpdate">;
  /** Child processes, system events and heartbeats. */
  system: PluginSystem & PluginHeartbeats;
  /** Background agent runs. */
  subagent: PluginSubagents & PluginSubagentCompletions;
  /** Durable storage that is private to this plugin: stores, leases and ingress queues. */
  state: PluginKeyedStores &
    PluginBlobStores &
    PluginIngressQueues &
    PluginIngressDrains &
    PluginLeases & {
      /** Returns the host's state directory or, for an `env` other than `process.env`, the one that it selects. */
      resolveStateDir(env?: Env): string;
    };
  /** Helpers with which a chat channel processes an inbound message and sends the reply. */
  channel: PluginChannel;
  /** Durable records of multi-step work. */
  tasks: PluginTasks;
  /** Calls gateway methods. `request` requires a trusted plugin. */
  gateway: PluginGateway;
  /** Paired devices, and the commands that they serve. */
  nodes: PluginNodes;
  /** Loads files, inspects and resizes images, and renders QR codes. */
  media: PluginMedia;
  /** Converts text to speech. */
  tts: PluginTts;
  /** Converts images, audio and video to text. */
  mediaUnderstanding: PluginMediaUnderstanding;
  /** Searches the web through a provider. */
  webSearch: PluginWebSearch;
  /** Single model completions, with no session or tools. */
  llm: PluginLlm;
  /** Resolves model references and policies from the config. */
  modelConfig: PluginModelConfig;
  /** Resolves the credentials of model providers. */
  modelAuth: PluginModelAuth;
  /** Runs turns, and resolves agents' settings, directories and sessions. */
  agent: PluginAgent &
    PluginCatalogTargets &
    PluginThinking & {
      /** Reads and writes session entries, subject to the plugin's ownership rules. */
      session: PluginSessions;
    };
}
