export type { PolicyLayer } from "./layer.ts";
export { createToolMatcher, expandToolList, matchesWildcard, type ToolIdentity } from "./match.ts";
export { isCoreToolName, MCP_PLUGIN_ID, normalizeToolName } from "./names.ts";
export { findNativeToolRestriction } from "./native-tools.ts";
export type { Conversation, RunOrigin, Sender } from "./origin.ts";
export { resolveToolPolicy, type ToolPolicy, type ToolPolicyParams } from "./policy.ts";
export { selectSenderRules } from "./sender-rules.ts";
