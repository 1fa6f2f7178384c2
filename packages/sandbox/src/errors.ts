import { OcError } from "@oc/core";

export type SandboxErrorCode = "SANDBOX_INVALID" | "SANDBOX_IN_USE" | "SANDBOX_ENGINE_FAILED";

/** An invalid sandbox request, a container that is in use, or a failure of the container engine, by `code`. */
export class SandboxError extends OcError<SandboxErrorCode> {
  override name = "SandboxError";
}
