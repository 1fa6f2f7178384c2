import { OcError } from "@oc/core";

export type IngressErrorCode = `INGRESS_${"INVALID_INPUT" | "LIMIT_EXCEEDED" | "CORRUPT"}`;

/** An error of an ingress queue or drain. Test `code`, not the message. */
export class IngressError extends OcError<IngressErrorCode> {
  override name = "IngressError";
}

export function createInvalidInputError(message: string, options?: ErrorOptions): IngressError {
  return new IngressError("INGRESS_INVALID_INPUT", message, options);
}
