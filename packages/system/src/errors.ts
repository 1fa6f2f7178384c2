import { OcError } from "@oc/core";

export type SystemErrorCode = "SYSTEM_INVALID_INPUT" | "SYSTEM_CLOSED";

/** `SYSTEM_INVALID_INPUT` for an invalid argument, or `SYSTEM_CLOSED` for a command after `close`. */
export class SystemError extends OcError<SystemErrorCode> {
  override name = "SystemError";
}
