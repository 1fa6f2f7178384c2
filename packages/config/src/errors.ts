import { OcError } from "@oc/core";

export type ConfigErrorCode =
  | "CONFIG_UNREADABLE"
  | "CONFIG_SYNTAX"
  | "CONFIG_INVALID"
  | "CONFIG_TOO_LARGE"
  | "CONFIG_INCLUDE"
  | "CONFIG_UNRESOLVED"
  | "CONFIG_UNENFORCEABLE"
  | "CONFIG_CONFLICT"
  | "CONFIG_WRITE_REJECTED"
  | "CONFIG_WRITE_NESTED"
  | "CONFIG_WRITE_FAILED"
  | "CONFIG_LOCK_TIMEOUT"
  | "CONFIG_CLOSED"
  | "SECRET_UNRESOLVED";

/** The config cannot be read, validated, resolved or written. `code` identifies the cause. */
export class ConfigError extends OcError<ConfigErrorCode> {
  override name = "ConfigError";
}

export class ConfigMutationConflictError extends ConfigError {
  override name = "ConfigMutationConflictError";
  /** `null` when there is no file. */
  readonly currentHash: string | null;

  constructor(path: string, currentHash: string | null) {
    super("CONFIG_CONFLICT", `The config ${path} has changed since it was read. Make the change again`);
    this.currentHash = currentHash;
  }
}
