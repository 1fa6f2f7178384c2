import { findShapeError } from "@oc/config";
import * as v from "valibot";
import { createInvalidRequestError } from "./errors.ts";

export const PROTOCOL_VERSION = 4;
export const HANDSHAKE = { maxBytes: 64 * 1024, timeoutMs: 15_000 };
export const POLICY = { maxPayload: 25 * 1024 * 1024, maxBufferedBytes: 50 * 1024 * 1024, tickIntervalMs: 30_000 };
export const CLOSE = { goingAway: 1001, protocolError: 1002, policyViolation: 1008, tooBig: 1009, internalError: 1011 };
/** The close reasons after which a client should not reconnect automatically. */
export const FINAL_CLOSE_REASONS = { replaced: "replaced by a newer connection", removed: "device removed" };

export const nonEmptyString = v.pipe(v.string(), v.nonEmpty("a non-empty string"));
export const optionalString = v.optional(v.string());
export const nonNegativeInteger = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const optionalNames = v.optional(v.array(nonEmptyString), []);

export const requestFrame = v.object({
  type: v.literal("req"),
  id: nonEmptyString,
  method: nonEmptyString,
  params: v.optional(v.unknown()),
});

export const connectParams = v.object({
  minProtocol: nonNegativeInteger,
  maxProtocol: nonNegativeInteger,
  client: v.object({
    id: nonEmptyString,
    version: v.string(),
    platform: v.string(),
    mode: nonEmptyString,
    displayName: optionalString,
    deviceFamily: optionalString,
  }),
  role: v.optional(v.picklist(["operator", "node"]), "operator"),
  scopes: optionalNames,
  caps: optionalNames,
  commands: optionalNames,
  auth: v.optional(v.object({ token: optionalString, deviceToken: optionalString, password: optionalString }), {}),
  device: v.optional(
    v.object({
      id: nonEmptyString,
      publicKey: nonEmptyString,
      signature: nonEmptyString,
      signedAt: nonNegativeInteger,
      nonce: optionalString,
    }),
  ),
});

export type RequestFrame = v.InferOutput<typeof requestFrame>;
export type ConnectParams = v.InferOutput<typeof connectParams>;
export type Role = ConnectParams["role"];

/** Validates a client's `value`, and drops the keys that `schema` does not name. Throws `INVALID_REQUEST`. */
export function parseInput<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  description: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  throw createInvalidRequestError(`invalid ${description}: ${findShapeError(schema, value)}`);
}
