export {
  findAgent,
  getAgentSetting,
  getDefaultAgentId,
  getMainKey,
  isValidAgentId,
  listAgentIds,
  listAgents,
  qualifySession,
  resolveAgentId,
} from "./agents.ts";
export { type ConfigDeps, createConfig, resolveConfigPath } from "./config.ts";
export { ConfigError, type ConfigErrorCode } from "./errors.ts";
export { findDisablingKey } from "./find-disabling-key.ts";
export { getRestartReason } from "./follow-up.ts";
export { createJsonSchemaCheck, type JsonSchemaCheck } from "./json-schema.ts";
export { listKnownKeys } from "./known-keys.ts";
export { parseLenientJson } from "./lenient-json.ts";
export { listIncludedFiles } from "./list-files.ts";
export { parseJson5 } from "./read.ts";
export type { AgentConfig } from "./schema/agents.ts";
export { DEFAULT_GATEWAY_PORT } from "./schema/gateway.ts";
export type { MediaEntryConfig, TtsConfig, WebSearchConfig } from "./schema/media.ts";
export type { LocalServiceConfig, ModelConfig, ModelParams, ProviderConfig } from "./schema/models.ts";
export type { Config } from "./schema/root.ts";
export { type ToolScope, toolScope } from "./schema/tools.ts";
export { isSecretRef, type SecretRef } from "./secrets/reference.ts";
export { resolveSecret, type SecretContext } from "./secrets/resolve.ts";
export { selectApplicableRuntimeConfig } from "./select-runtime-config.ts";
export { findShapeError } from "./shape.ts";
export { findInvalidTimeZone, getHostTimeZone, getUserTime } from "./time-zone.ts";
export type {
  AfterWrite,
  ConfigChange,
  ConfigService,
  MutateParams,
  PluginConfigApi,
  SourceConfig,
  WriteParams,
  WriteResult,
} from "./types.ts";
export { assertEnforceable, listUnenforceable } from "./unenforceable.ts";
export { assertResolved, findUnresolved } from "./unresolved.ts";
export { describeUnusedKeys } from "./unused-keys.ts";
export { watchFiles } from "./watch.ts";
export { editText } from "./write/edit-text.ts";
