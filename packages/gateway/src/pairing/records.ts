import type { Clock } from "@oc/core";
import type { Role } from "../protocol.ts";
import type { DeviceAdapter } from "./port.ts";

const REQUEST_TTL_MS = 5 * 60_000;

/** The metadata that a device reports. */
export interface DeviceMetadata {
  displayName?: string;
  platform: string;
}

export interface Grant {
  scopes: string[];
  /** The input from which the device token is derived. */
  salt: string;
}

export interface AccessRequest extends DeviceMetadata {
  role: Role;
  scopes: string[];
  remoteIp?: string;
}

/** The capabilities and commands that a node declares. */
export interface NodeCapabilities extends DeviceMetadata {
  caps: string[];
  commands: string[];
}

type Pending<T> = T & { requestId: string; ts: number };

export interface DeviceRecord {
  /** The device approval: the roles and scopes with which it may connect. */
  paired?: DeviceMetadata & { grants: Partial<Record<Role, Grant>>; approvedAtMs: number };
  request?: Pending<AccessRequest>;
  /** The node approval: the commands that may be invoked on it. */
  node?: NodeCapabilities & { approvedAtMs: number };
  nodeRequest?: Pending<NodeCapabilities>;
}

/** Reads and updates device records. Expired requests are omitted, and an unknown device is an empty record. */
export interface DeviceRecords {
  read(deviceId: string): Promise<DeviceRecord>;
  list(): Promise<(DeviceRecord & { deviceId: string })[]>;
  /** `edit` mutates the record. It runs again after a concurrent write. */
  update<T>(deviceId: string, edit: (record: DeviceRecord) => T): Promise<T>;
}

export function createDeviceRecords(adapter: DeviceAdapter, clock: Clock): DeviceRecords {
  function decodeRecord(json = "{}"): DeviceRecord {
    const record: DeviceRecord = JSON.parse(json);
    if (record.request && record.request.ts + REQUEST_TTL_MS <= clock.now()) delete record.request;
    return record;
  }

  const encodeRecord = (record: DeviceRecord): string | undefined =>
    record.paired || record.request ? JSON.stringify(record) : undefined;

  return {
    read: async (deviceId) => decodeRecord(await adapter.read(deviceId)),

    async list() {
      const records = [];
      for (const { deviceId, json } of await adapter.list()) {
        const record = decodeRecord(json);
        if (record.paired || record.request) records.push({ deviceId, ...record });
        else await adapter.swap(deviceId, json, undefined);
      }
      return records;
    },

    async update(deviceId, edit) {
      for (;;) {
        const stored = await adapter.read(deviceId);
        const record = decodeRecord(stored);
        const result = edit(record);
        const next = encodeRecord(record);
        if (next === stored || (await adapter.swap(deviceId, stored, next))) return result;
      }
    },
  };
}
