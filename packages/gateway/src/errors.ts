import { getErrorMessage, OcError } from "@oc/core";

/** The `error` of a response frame. */
export interface ErrorShape {
  code: string;
  message: string;
  details?: unknown;
  retryable?: boolean;
  retryAfterMs?: number;
}

/** A call to a gateway method failed. */
export class GatewayClientRequestError extends OcError {
  override name = "GatewayClientRequestError";
  /** The same as `code`. */
  readonly gatewayCode: string;
  readonly details?: unknown;
  readonly retryable: boolean;
  readonly retryAfterMs?: number;

  constructor(shape: Partial<ErrorShape> | undefined) {
    super(shape?.code ?? "UNAVAILABLE", shape?.message ?? "The request failed");
    this.gatewayCode = this.code;
    this.details = shape?.details;
    this.retryable = shape?.retryable === true;
    this.retryAfterMs = shape?.retryAfterMs;
  }
}

export type GatewayErrorCode =
  | "GATEWAY_CONFIG_INVALID"
  | "GATEWAY_LISTEN_FAILED"
  | "GATEWAY_REGISTRATION_INVALID"
  | "GATEWAY_EVENT_INVALID"
  | "GATEWAY_IDENTITY_INVALID";

/** Invalid gateway config, registration, event or device identity, or a failure to listen. */
export class GatewayError extends OcError<GatewayErrorCode> {
  override name = "GatewayError";
}

export function createInvalidRequestError(message: string, details?: object): GatewayClientRequestError {
  return new GatewayClientRequestError({ code: "INVALID_REQUEST", message, details });
}

export function createUnavailableError(
  message: string,
  details?: object,
  retryable?: boolean,
): GatewayClientRequestError {
  return new GatewayClientRequestError({ code: "UNAVAILABLE", message, details, retryable });
}

export function createRegistrationError(message: string): GatewayError {
  return new GatewayError("GATEWAY_REGISTRATION_INVALID", message);
}

/** Converts a thrown value for a response. Anything but a request error becomes `UNAVAILABLE`. */
export function toErrorShape(error: unknown): ErrorShape {
  if (!(error instanceof GatewayClientRequestError)) return { code: "UNAVAILABLE", message: getErrorMessage(error) };
  const { code, message, details, retryable, retryAfterMs } = error;
  return { code, message, details, retryable, retryAfterMs };
}
