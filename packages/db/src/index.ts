// Stores import Kysely's names from here, because the build inlines it: its 300 separate modules load ten times slower.
export type {
  AliasedExpression,
  DeleteResult,
  Expression,
  ExpressionBuilder,
  Generated,
  InsertResult,
  QueryCreator,
  Selectable,
  SqlBool,
  UpdateResult,
} from "kysely";
export { sql } from "kysely";
export { batchable } from "./batch.ts";
export { type BoundOperations, bindOperations } from "./bind-operations.ts";
export { checkWritable } from "./check-writable.ts";
export type { Database, Trace } from "./database.ts";
export type { ColumnTypes, Fragments } from "./dialect.ts";
export { eraseDeletedData } from "./erase-deleted-data.ts";
export { DatabaseError, type DatabaseErrorCode } from "./errors.ts";
export { checkConnection } from "./migrate.ts";
export type { BatchMember, Mode, Operation } from "./operation.ts";
export type { Query, RowQuery, Statements } from "./query.ts";
export { defineSchema, type Schema } from "./schema.ts";
export type { Migration, SchemaDefinition } from "./schema-definition.ts";
export { openSqlite, type SqliteOptions } from "./sqlite/open-sqlite.ts";
export { together } from "./together.ts";
