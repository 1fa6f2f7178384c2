import type { Dialect } from "./dialect.ts";
import { DatabaseError } from "./errors.ts";
import { Operation } from "./operation.ts";
import { Query, type Statements } from "./query.ts";
import { defineSchema } from "./schema.ts";
import type { SchemaDefinition } from "./schema-definition.ts";

const { query } = defineSchema<{ oc_schema: { area: string; version: number } }>({ area: "db", migrations: [] });

const findVersionTable = new Query<void, unknown>((dialect) => dialect.findVersionTable);

const findVersion = query((db, { area }: { area: string }) =>
  db.selectFrom("oc_schema").select("version").where("area", "=", area),
);

const listVersions = query((db) => db.selectFrom("oc_schema").selectAll());

const saveVersion = query((db, { area, version }: { area: string; version: number }) =>
  db
    .insertInto("oc_schema")
    .values({ area, version })
    .onConflict((conflict) => conflict.column("area").doUpdateSet({ version })),
);

export function* executeStatements(statements: string[]): Statements<void> {
  for (const sql of statements) yield* new Query<void, unknown>(() => sql).send();
}

function listRequiredSchemas(schema: SchemaDefinition): SchemaDefinition[] {
  return [...(schema.requires ?? []).flatMap(listRequiredSchemas), schema];
}

function* readStoredVersion({ area, migrations }: SchemaDefinition): Statements<number> {
  const version = (yield* findVersion.first({ area }))?.version ?? 0;
  if (version <= migrations.length) return version;
  throw new DatabaseError(
    "DB_TOO_NEW",
    `A newer release wrote this database: the schema "${area}" is at version ${version}, ` +
      `and this release supports up to ${migrations.length}. Upgrade oc`,
  );
}

export function* readStoredVersions(): Statements<Record<string, number>> {
  const rows = (yield* findVersionTable.first()) ? yield* listVersions.all({}) : [];
  return Object.fromEntries(rows.map(({ area, version }) => [area, version]));
}

/** Whether `schema` is fully migrated. It takes no lock, so that a reader does not wait for writers. */
export function isMigrated(schema: SchemaDefinition): Operation<boolean> {
  return new Operation("snapshot", undefined, function* () {
    if (!(yield* findVersionTable.first())) return false;
    for (const requiredSchema of listRequiredSchemas(schema)) {
      if ((yield* readStoredVersion(requiredSchema)) < requiredSchema.migrations.length) return false;
    }
    return true;
  });
}

/** Applies the missing migrations of `schema` and its required schemas under a lock. Throws `DB_TOO_NEW`. */
export function migrate(schema: SchemaDefinition, { types, beforeMigrating }: Dialect): Operation<void> {
  return new Operation("transaction", undefined, function* () {
    yield* executeStatements([
      ...beforeMigrating,
      `create table if not exists oc_schema (area ${types.text} primary key, version ${types.integer} not null)`,
    ]);
    for (const requiredSchema of listRequiredSchemas(schema)) {
      const pendingMigrations = requiredSchema.migrations.slice(yield* readStoredVersion(requiredSchema));
      yield* executeStatements(pendingMigrations.flatMap((migration) => migration(types)));
      yield* saveVersion.send({ area: requiredSchema.area, version: requiredSchema.migrations.length });
    }
  });
}

/** Connects and executes one read, so that an unusable database is reported immediately. */
export function checkConnection(): Operation<void> {
  return new Operation("read", undefined, function* () {
    yield* findVersionTable.first();
  });
}
