import { OcError } from "@oc/core";

export type McpErrorCode = "MCP_UNAVAILABLE" | "MCP_TIMEOUT" | "MCP_CALL_FAILED" | "MCP_CLOSED";

/** An error from `@oc/mcp`. Test `code`. */
export class McpError extends OcError<McpErrorCode> {
  override name = "McpError";
}
