import { createHmac } from "node:crypto";
import { type Clock, KeyedQueue } from "@oc/core";
import { verifyDevice } from "../auth/device-proof.ts";
import type { Guard, Peer } from "../auth/guard.ts";
import { safeEqualSecret } from "../auth/secret-comparison.ts";
import { createInvalidRequestError, GatewayClientRequestError } from "../errors.ts";
import type { Devices } from "../pairing/devices.ts";
import type { Grant } from "../pairing/records.ts";
import type { ConnectParams } from "../protocol.ts";
import { isScope } from "../scopes.ts";

export interface LoginResult {
  scopes: string[];
  deviceId?: string;
  deviceToken?: string;
}

/** Authenticates a client and returns its scopes, or throws the rejection. */
export type Login = (params: ConnectParams, peer: Peer, nonce: string) => Promise<LoginResult>;

export function createLogin(guard: Guard, devices: Devices, clock: Clock): Login {
  const attempts = new KeyedQueue();
  const { mode, value: secret } = guard.secret;

  /** Derived and never stored: the database contains no credential, and a new shared secret revokes every token. */
  const deriveDeviceToken = (grant: Grant): string =>
    createHmac("sha256", secret).update(grant.salt).digest("base64url");

  async function authenticateClient({ auth, device, role }: ConnectParams, peer: Peer): Promise<"secret" | "device"> {
    const retryAfterMs = guard.getLockoutMs(peer);
    if (!retryAfterMs && guard.isSecret(auth[mode])) return "secret";
    // A device token cannot be guessed, so it is accepted during a lockout.
    const grant = device && (await devices.getGrant(device.id, role));
    if (grant && safeEqualSecret(auth.deviceToken ?? auth.token, deriveDeviceToken(grant))) return "device";
    if (retryAfterMs) {
      const message = `unauthorized: too many failed logins; try again in ${Math.ceil(retryAfterMs / 1000)} s`;
      const details = { code: "AUTH_RATE_LIMITED" };
      throw new GatewayClientRequestError({ code: "INVALID_REQUEST", message, details, retryable: true, retryAfterMs });
    }
    if (auth[mode]) guard.recordFailure(peer);
    const reason = auth[mode] ? "mismatch" : "missing";
    throw createInvalidRequestError(`unauthorized: gateway ${mode} ${reason}`, {
      code: `AUTH_${mode}_${reason}`.toUpperCase(),
    });
  }

  return async (params, peer, nonce) => {
    const { client, device, role } = params;
    if (device) verifyDevice(device, params, nonce, clock.now());
    // Serialized per address, or many guesses could start before the first is counted.
    const proof = await attempts.run(String(peer.address), () => authenticateClient(params, peer));
    const isLocal = proof === "secret" && peer.direct;
    const scopes = role === "operator" ? [...new Set(params.scopes.filter(isScope))] : [];

    if (isLocal && role === "operator" && client.id === "gateway-client" && client.mode === "backend")
      return { scopes };
    if (!device && role === "node")
      throw createInvalidRequestError("A node must connect with a device", { code: "DEVICE_IDENTITY_REQUIRED" });
    if (!device) return { scopes: [] };

    const { displayName, platform } = client;
    const grant = await devices.admit(
      device.id,
      { role, scopes, displayName, platform, remoteIp: peer.address },
      { isLocal },
    );
    return { scopes, deviceId: device.id, deviceToken: deriveDeviceToken(grant) };
  };
}
