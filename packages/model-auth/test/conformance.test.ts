import { testAuthProfileAdapter } from "@oc/model-auth/conformance";
import { testBrokenAdapters } from "@oc/test-kit";
import { test } from "vitest";

/** Written from the port's documentation alone. */
function createMemoryAdapter() {
  const agents = new Map();
  const getProfiles = (agentId) => agents.getOrInsert(agentId, new Map());
  return {
    list: async (agentId) => structuredClone([...getProfiles(agentId).values()]),
    put: async (agentId, id, json) =>
      void getProfiles(agentId).set(id, { id, json, lastUsedAt: 0, failures: 0, coolUntil: 0 }),
    async replace(agentId, id, json, expected) {
      const profile = getProfiles(agentId).get(id);
      return profile?.json === expected && Boolean(Object.assign(profile, { json }));
    },
    recordUse: async (agentId, id, use) => void Object.assign(getProfiles(agentId).get(id) ?? {}, use),
    remove: async (agentId, id) => getProfiles(agentId).delete(id),
  };
}

testAuthProfileAdapter({ test, createAdapter: createMemoryAdapter });

testBrokenAdapters(testAuthProfileAdapter, createMemoryAdapter, {
  "ignores expected": ({ put }) => ({ replace: (agentId, id, json) => put(agentId, id, json).then(() => true) }),
  "ignores the agent": ({ list }) => ({ list: () => list("a") }),
  "ignores recordUse": () => ({ recordUse: async () => {} }),
  "has an empty sync list": () => ({ listSync: () => [] }),
});
