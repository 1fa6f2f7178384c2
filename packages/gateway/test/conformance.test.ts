import { testDeviceAdapter } from "@oc/gateway/conformance";
import { testBrokenAdapters } from "@oc/test-kit";
import { test } from "vitest";

/** Written from the port's documentation alone. */
function createMemoryAdapter() {
  const devices = new Map();
  return {
    read: async (deviceId) => devices.get(deviceId),
    list: async () => [...devices.keys()].sort().map((deviceId) => ({ deviceId, json: devices.get(deviceId) })),
    async swap(deviceId, expected, next) {
      if (devices.get(deviceId) !== expected) return false;
      if (next === undefined) devices.delete(deviceId);
      else devices.set(deviceId, next);
      return true;
    },
  };
}

testDeviceAdapter({ test, createAdapter: createMemoryAdapter });

testBrokenAdapters(testDeviceAdapter, createMemoryAdapter, {
  "ignores expected": ({ swap, read }) => ({
    swap: async (deviceId, _, next) => swap(deviceId, await read(deviceId), next),
  }),
  "does not delete": ({ swap }) => ({ swap: (deviceId, expected, next) => swap(deviceId, expected, next ?? "") }),
  "lists in another order": ({ list }) => ({ list: async () => (await list()).reverse() }),
});
