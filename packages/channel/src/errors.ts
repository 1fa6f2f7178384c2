import { OcError } from "@oc/core";

export type ChannelErrorCode =
  `CHANNEL_${"INVALID_INPUT" | "REGISTRATION_INVALID" | "NO_AGENT" | "NO_OUTBOUND" | "TIMEOUT" | "COMMAND_FAILED" | "CLOSED"}`;

/** An error of this package. Test `code`, not the message. */
export class ChannelError extends OcError<ChannelErrorCode> {
  override name = "ChannelError";
}
