import { defineSchema } from "@oc/db";
import type { ProfileUse } from "../port.ts";
import { authProfileSchema } from "./schema.ts";

interface Tables {
  auth_profile: {
    agent_id: string;
    id: string;
    json: string;
    last_used_at: number;
    failures: number;
    cool_until: number;
  };
}

const schema = defineSchema<Tables>(authProfileSchema);

type ProfileKey = { agentId: string; id: string };
type ProfileContent = ProfileKey & { json: string };

const UNUSED = { last_used_at: 0, failures: 0, cool_until: 0 };

const selectRows = schema.query((db, { agentId }: { agentId: string }) =>
  db
    .selectFrom("auth_profile")
    .select(["id", "json", "last_used_at as lastUsedAt", "failures", "cool_until as coolUntil"])
    .where("agent_id", "=", agentId),
);

const upsertRow = schema.query((db, { agentId, id, json }: ProfileContent) =>
  db
    .insertInto("auth_profile")
    .values({ agent_id: agentId, id, json, ...UNUSED })
    .onConflict((conflict) => conflict.columns(["agent_id", "id"]).doUpdateSet({ json, ...UNUSED })),
);

const updateJson = schema.query((db, { agentId, id, json, expected }: ProfileContent & { expected: string }) =>
  db
    .updateTable("auth_profile")
    .set({ json })
    .where("agent_id", "=", agentId)
    .where("id", "=", id)
    .where("json", "=", expected)
    .returning("id"),
);

const updateUse = schema.query((db, { agentId, id, lastUsedAt, failures, coolUntil }: ProfileKey & ProfileUse) =>
  db
    .updateTable("auth_profile")
    .set({ last_used_at: lastUsedAt, failures, cool_until: coolUntil })
    .where("agent_id", "=", agentId)
    .where("id", "=", id),
);

const deleteRow = schema.query((db, { agentId, id }: ProfileKey) =>
  db.deleteFrom("auth_profile").where("agent_id", "=", agentId).where("id", "=", id).returning("id"),
);

export const list = schema.read(function* (agentId: string) {
  return yield* selectRows.all({ agentId });
});

export const put = schema.write(function* (content: ProfileContent) {
  yield* upsertRow.run(content);
});

export const replace = schema.write(function* (content: ProfileContent, expected: string) {
  return (yield* updateJson.first({ ...content, expected })) !== undefined;
});

export const recordUse = schema.write(function* (key: ProfileKey, use: ProfileUse) {
  yield* updateUse.run({ ...key, ...use });
});

export const remove = schema.write(function* (key: ProfileKey) {
  return (yield* deleteRow.first(key)) !== undefined;
});
