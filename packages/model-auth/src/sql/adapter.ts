import { type Database, eraseDeletedData } from "@oc/db";
import type { AuthProfileAdapter } from "../port.ts";
import { list, put, recordUse, remove, replace } from "./operations.ts";

export function createAdapter(db: Database): AuthProfileAdapter {
  return {
    list: (agentId) => db.run(list(agentId)),
    listSync: (agentId) => db.runSync(list(agentId)),
    put: (agentId, id, json) => db.run(put({ agentId, id, json })),
    replace: (agentId, id, json, expected) => db.run(replace({ agentId, id, json }, expected)),
    recordUse: (agentId, id, use) => db.run(recordUse({ agentId, id }, use)),
    async remove(agentId, id) {
      const removed = await db.run(remove({ agentId, id }));
      if (removed) await eraseDeletedData(db);
      return removed;
    },
  };
}
