import { createPublicKey, hash, type KeyObject, sign, verify } from "node:crypto";
import { createInvalidRequestError } from "../errors.ts";
import type { ConnectParams } from "../protocol.ts";

const MAX_SKEW_MS = 120_000;

type Device = NonNullable<ConnectParams["device"]>;

/** Returns the texts that a device may sign, newest version first. */
function buildSignedTexts(
  { client, role, scopes, auth }: ConnectParams,
  device: Pick<Device, "id" | "signedAt" | "nonce">,
): [string, string] {
  const token = auth.token ?? auth.deviceToken ?? "";
  const fields = [device.id, client.id, client.mode, role, scopes.join(","), device.signedAt, token, device.nonce];
  const hardware = [client.platform, client.deviceFamily ?? ""].map((field) => field.trim().toLowerCase());
  return [["v3", ...fields, ...hardware].join("|"), ["v2", ...fields].join("|")];
}

const getDeviceId = (publicKey: string): string => hash("sha256", Buffer.from(publicKey, "base64url"));

export function signDevice(privateKey: KeyObject, params: ConnectParams, nonce: string, signedAt: number): Device {
  const publicKey = String(privateKey.export({ format: "jwk" }).x);
  const device = { id: getDeviceId(publicKey), publicKey, signedAt, nonce };
  const [text] = buildSignedTexts(params, device);
  return { ...device, signature: sign(null, Buffer.from(text), privateKey).toString("base64url") };
}

/** Throws `DEVICE_AUTH_*` unless `device` signed `params` and this connection's `nonce` with its key. */
export function verifyDevice(device: Device, params: ConnectParams, nonce: string, now: number): void {
  const createAuthError = (code: string, message: string): Error =>
    createInvalidRequestError(message, { code: `DEVICE_AUTH_${code}` });
  const raw = Buffer.from(device.publicKey, "base64url");
  if (raw.length !== 32)
    throw createAuthError("PUBLIC_KEY_INVALID", "device.publicKey must be a raw Ed25519 key in base64url");
  if (device.id !== getDeviceId(device.publicKey))
    throw createAuthError("DEVICE_ID_MISMATCH", "device.id must be the hex SHA-256 of the key");
  if (Math.abs(now - device.signedAt) > MAX_SKEW_MS) {
    throw createAuthError("SIGNATURE_EXPIRED", "device.signedAt is over 2 minutes off: check the clocks");
  }
  if (!device.nonce) throw createAuthError("NONCE_REQUIRED", "device.nonce is missing: wait for connect.challenge");
  if (device.nonce !== nonce)
    throw createAuthError("NONCE_MISMATCH", "device.nonce is not this connection's challenge");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: raw.toString("base64url") } });
  const signature = Buffer.from(device.signature, "base64url");
  if (!buildSignedTexts(params, device).some((text) => verify(null, Buffer.from(text), key, signature))) {
    throw createAuthError("SIGNATURE_INVALID", "device.signature does not match the connect parameters");
  }
}
