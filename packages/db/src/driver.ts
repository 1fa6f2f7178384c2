// The API for implementing a driver. Stores need only the package's main entry point.
export { Batch, canRetryIndividually } from "./batch.ts";
export type { Dialect } from "./dialect.ts";
export { createClosedError } from "./errors.ts";
export { isMigrated, migrate } from "./migrate.ts";
export { Operation } from "./operation.ts";
export { createPostgresDialect } from "./postgres-dialect.ts";
export type { CompiledQuery, Statement } from "./query.ts";
export { Topics } from "./topics.ts";
