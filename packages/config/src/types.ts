import type { Env, MaybePromise, Redactor } from "@oc/core";
import type { Config } from "./schema/root.ts";
import type { SecretRef } from "./secrets/reference.ts";

/** The config as written, with its includes merged in: variables and secret references are still references. */
export type SourceConfig = Record<string, unknown>;

/** Whether the host should restart after the write. With `auto`, that depends on the changed keys. */
export type AfterWrite = { mode: "auto" } | { mode: "restart"; reason: string } | { mode: "none"; reason: string };

export interface FollowUp {
  mode: AfterWrite["mode"];
  reason?: string;
  /** True exactly for the mode `restart`. */
  requiresRestart: boolean;
}

export interface WriteParams {
  /** Default `auto`. */
  afterWrite?: AfterWrite;
  /** The expected hash of the file. The write rejects with `CONFIG_CONFLICT` if it differs. */
  baseHash?: string | null;
  writeOptions?: {
    /** Permits shrinking a file of 512 bytes or more to under half. */
    allowConfigSizeDrop?: boolean;
  };
}

export interface MutateContext {
  /** The file as just read, which may be newer than `current()`. */
  snapshot: { path: string; exists: boolean; hash: string | null; config: Config; sourceConfig: SourceConfig };
  previousHash: string | null;
}

export interface MutateParams<T> extends WriteParams {
  /** Mutates a private copy. Its return value is the write's `result`, not the new config. */
  mutate(draft: Config, context: MutateContext): MaybePromise<T>;
}

export interface WriteResult {
  path: string;
  /** The hex SHA-256 of the file's text, or `null` if there was no file. */
  previousHash: string | null;
  persistedHash: string;
  nextConfig: SourceConfig;
  afterWrite: AfterWrite;
  followUp: FollowUp;
}

export interface ConfigChange {
  cause: "write" | "reload";
  config: Config;
  previous: Config;
  revision: number;
  /** Dotted paths. An array counts as one value. */
  changedPaths: string[];
  /** The writer's intent; `auto` for a reload. */
  followUp: FollowUp;
}

/** `api.runtime.config` */
export interface PluginConfigApi {
  /** Returns the deeply frozen runtime view: the same object for every caller until a write or reload replaces it. */
  current(): Config;
  /**
   * Edits the file under its lock, retaining comments and references. `result` is the return value of `mutate`.
   * Rejects with `CONFIG_INVALID`, `CONFIG_CONFLICT`, `CONFIG_LOCK_TIMEOUT` or `CONFIG_WRITE_*`, and changes nothing.
   */
  mutateConfigFile<T>(params: MutateParams<T>): Promise<WriteResult & { result: T }>;
  /** Writes `nextConfig` to the file, with the same rules and errors as `mutateConfigFile`. */
  replaceConfigFile(params: WriteParams & { nextConfig: Config | SourceConfig }): Promise<WriteResult>;
}

export interface ConfigService extends PluginConfigApi {
  readonly path: string;
  /** The environment, with the variables of `.env`, the `env` block and the login shell. It follows reloads. */
  readonly env: Env;
  /** Redacts the credentials of the config and the environment, and `logging.redactPatterns`. It follows reloads. */
  readonly redactor: Redactor;
  /** The source view of `current()`. */
  source(): SourceConfig;
  /** Returns a counter that increases each time the snapshot is replaced. */
  revision(): number;
  /** `findUnresolved` on the current snapshot. */
  unresolved(path: string | readonly string[]): string | undefined;
  /** Resolves a credential that is stored elsewhere, with this config's secret providers. */
  resolveSecret(input: string | SecretRef): Promise<string>;
  /** Calls `listener` with each new snapshot before the write or reload resolves. Returns the function that unsubscribes. */
  onChange(listener: (change: ConfigChange) => unknown): () => void;
  /** Reads the files and secrets again. If they are invalid it rejects, and the snapshot is unchanged. */
  reload(): Promise<void>;
  /** From now until `close()`, reloads after each edit of the files, unless `gateway.reload.mode` is `off`. */
  watch(): void;
  forPlugin(): PluginConfigApi;
  /** Stops watching and finishes accepted writes. */
  close(): Promise<void>;
}
