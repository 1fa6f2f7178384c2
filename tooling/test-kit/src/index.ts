export { testBrokenAdapters } from "./broken-adapters.ts";
export { createTempDirectory, repositoryRoot } from "./directories.ts";
export {
  connectPostgres,
  describeEngines,
  type Engine,
  hasPostgres,
  postgres,
  sqlite,
  type TestDatabase,
} from "./engines.ts";
export { findExecutable, findFreePort, reportMissingExecutable } from "./executables.ts";
export { formatChatChunk, type ModelServer, type ScriptedReply, startModelServer } from "./model-server.ts";
export { writePlugin } from "./plugins.ts";
export { type PostgresServer, startPostgres } from "./postgres-server.ts";
export { type NodeProcess, runNode, startNode } from "./processes.ts";
export { findUnboundedQueryPlans } from "./query-plans.ts";
export { type StrictVendors, startStrictVendors, VENDOR_IDS } from "./strict-vendor/server.ts";
