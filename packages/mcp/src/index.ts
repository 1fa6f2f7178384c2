export { McpError, type McpErrorCode } from "./errors.ts";
export { createMcp } from "./mcp.ts";
export type * from "./types.ts";
