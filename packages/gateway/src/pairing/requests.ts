import { isDeepStrictEqual } from "node:util";
import type { Clock } from "@oc/core";
import * as v from "valibot";
import type { Connections } from "../connections.ts";
import { defineMethod, type Method } from "../dispatcher.ts";
import { createInvalidRequestError } from "../errors.ts";
import { nonEmptyString } from "../protocol.ts";
import { requireScopes } from "../scopes.ts";
import type { DeviceRecord, DeviceRecords } from "./records.ts";

export interface PairingDeps {
  records: DeviceRecords;
  connections: Connections;
  clock: Clock;
}

type RequestField = "request" | "nodeRequest";

/** One of the two kinds of pairing: of a device, or of a node's commands. */
export interface PairingKind<Key extends RequestField> {
  subject: "device" | "node";
  field: Key;
  /** Returns the scopes that an approver must have, so that none grants more than it has. */
  getRequiredScopes(request: NonNullable<DeviceRecord[Key]>): string[];
  grant(record: DeviceRecord, request: NonNullable<DeviceRecord[Key]>): void;
  /** Returns the public fields of an approved record, or `undefined` if it is not approved. */
  describe(record: DeviceRecord): object | undefined;
}

/** Retains an identical request. A changed one gets a new id, so that an approval covers only what was reviewed. */
export function renewRequest<T extends object>(
  existing: (T & { requestId: string; ts: number }) | undefined,
  requested: T,
  newRequest: { requestId: string; ts: number },
): T & { requestId: string; ts: number } {
  const isUnchanged =
    existing && Object.entries(requested).every(([key, value]) => isDeepStrictEqual(existing[key as keyof T], value));
  return isUnchanged ? existing : { ...requested, ...newRequest };
}

/** Creates the methods `<subject>.pair.list`, `.approve` and `.reject`. */
export function createPairingMethods<Key extends RequestField>(
  { records, connections, clock }: PairingDeps,
  kind: PairingKind<Key>,
): Record<string, Method> {
  const { subject, field } = kind;
  const idKey = `${subject}Id`;

  const createDecisionMethod = (decision: "approved" | "rejected"): Method =>
    defineMethod("operator.pairing", v.object({ requestId: nonEmptyString }), async ({ requestId }, { client }) => {
      const createUnknownRequestError = (): Error =>
        createInvalidRequestError(`unknown requestId: it has expired or been replaced; see ${subject}.pair.list`);
      const id = (await records.list()).find((record) => record[field]?.requestId === requestId)?.deviceId;
      if (!id) throw createUnknownRequestError();
      const approved = await records.update(id, (record) => {
        const request = record[field];
        if (!request || request.requestId !== requestId) throw createUnknownRequestError();
        delete record[field];
        if (decision === "rejected") return undefined;
        requireScopes(client.connect.scopes, ["operator.pairing", ...kind.getRequiredScopes(request)]);
        kind.grant(record, request);
        return { [idKey]: id, ...kind.describe(record) };
      });
      const event = `${subject}.pair.resolved`;
      const resolved = { requestId, [idKey]: id, decision, ts: clock.now() };
      connections.broadcast(event, resolved, { scope: "operator.pairing" });
      for (const { client: other, send } of connections.list()) {
        if (other.deviceId === id && other.connect.role === subject) send(event, resolved);
      }
      return { ...resolved, [subject]: approved };
    });

  return {
    [`${subject}.pair.list`]: defineMethod("operator.pairing", v.object({}), async () => {
      const all = await records.list();
      const selectEntries = (pick: (record: DeviceRecord) => object | undefined): object[] =>
        all.flatMap((record) => {
          const entry = pick(record);
          return entry ? [{ [idKey]: record.deviceId, ...entry }] : [];
        });
      return { pending: selectEntries((record) => record[field]), paired: selectEntries(kind.describe) };
    }),
    [`${subject}.pair.approve`]: createDecisionMethod("approved"),
    [`${subject}.pair.reject`]: createDecisionMethod("rejected"),
  };
}
