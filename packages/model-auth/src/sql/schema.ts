import type { SchemaDefinition } from "@oc/db";

export const authProfileSchema: SchemaDefinition = {
  area: "model-auth",
  migrations: [
    ({ text, integer }) => [
      `create table auth_profile (
        agent_id ${text} not null,
        id ${text} not null,
        json ${text} not null,
        last_used_at ${integer} not null,
        failures ${integer} not null,
        cool_until ${integer} not null,
        primary key (agent_id, id)
      )`,
    ],
  ],
};
