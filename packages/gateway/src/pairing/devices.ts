import { type Config, findUnresolved } from "@oc/config";
import * as v from "valibot";
import { defineMethod, type Method } from "../dispatcher.ts";
import { createInvalidRequestError, GatewayClientRequestError } from "../errors.ts";
import { CLOSE, FINAL_CLOSE_REASONS, nonEmptyString, type Role } from "../protocol.ts";
import { hasScope, requireScopes } from "../scopes.ts";
import type { AccessRequest, DeviceRecord, Grant } from "./records.ts";
import { createPairingMethods, type PairingDeps, renewRequest } from "./requests.ts";

export interface Devices {
  getGrant(deviceId: string, role: Role): Promise<Grant | undefined>;
  /** Returns the device's grant, or creates a request and throws `NOT_PAIRED`. By default, a new local device needs no approval. */
  admit(deviceId: string, access: AccessRequest, options: { isLocal: boolean }): Promise<Grant>;
  methods: Record<string, Method>;
}

function describeDevice({ paired }: DeviceRecord): object | undefined {
  if (!paired) return undefined;
  const { grants, ...rest } = paired;
  return { ...rest, roles: Object.keys(grants), scopes: grants.operator?.scopes ?? [] };
}

export function createDevices(deps: PairingDeps, config: () => Config): Devices {
  const { records, connections, clock } = deps;
  const approvesLocalDevices = (): boolean =>
    config().gateway?.nodes?.pairing?.autoApproveLocal ?? !findUnresolved(config(), "gateway.nodes.pairing");

  function grantAccess(record: DeviceRecord, { role, scopes, displayName, platform }: AccessRequest): void {
    const grants = record.paired?.grants ?? {};
    const { salt = crypto.randomUUID(), scopes: grantedScopes = [] } = grants[role] ?? {};
    grants[role] = { salt, scopes: [...new Set([...grantedScopes, ...scopes])] };
    record.paired = { displayName, platform, grants, approvedAtMs: clock.now() };
  }

  async function admitDevice(
    deviceId: string,
    access: AccessRequest,
    { isLocal }: { isLocal: boolean },
  ): Promise<Grant> {
    const newRequest = { requestId: crypto.randomUUID(), ts: clock.now() };
    const outcome = await records.update(deviceId, (record) => {
      if (isLocal && !record.paired && approvesLocalDevices()) {
        grantAccess(record, access);
        delete record.request;
      }
      const grant = record.paired?.grants[access.role];
      if (grant && access.scopes.every((scope) => hasScope(grant.scopes, scope))) return grant;
      record.request = renewRequest(record.request, access, newRequest);
      return record.request;
    });
    if ("salt" in outcome) return outcome;
    const { requestId } = outcome;
    if (requestId === newRequest.requestId) {
      connections.broadcast("device.pair.requested", { deviceId, ...outcome }, { scope: "operator.pairing" });
    }
    throw new GatewayClientRequestError({
      code: "NOT_PAIRED",
      message: `pairing required (requestId: ${requestId})`,
      details: { code: "PAIRING_REQUIRED", requestId },
    });
  }

  const removeMethod = defineMethod(
    "operator.pairing",
    v.object({ deviceId: nonEmptyString }),
    async ({ deviceId }, { client }) => {
      await records.update(deviceId, (record) => {
        if (!record.paired) throw createInvalidRequestError("unknown deviceId: see device.pair.list");
        requireScopes(client.connect.scopes, record.paired.grants.operator?.scopes ?? []);
        delete record.paired;
        delete record.request;
      });
      for (const connection of connections.list()) {
        if (connection.client.deviceId === deviceId)
          connection.close(CLOSE.policyViolation, FINAL_CLOSE_REASONS.removed);
      }
      return { deviceId };
    },
  );

  return {
    getGrant: async (deviceId, role) => (await records.read(deviceId)).paired?.grants[role],
    admit: admitDevice,
    methods: {
      ...createPairingMethods(deps, {
        subject: "device",
        field: "request",
        getRequiredScopes: (access) => access.scopes,
        grant: grantAccess,
        describe: describeDevice,
      }),
      "device.pair.remove": removeMethod,
    },
  };
}
