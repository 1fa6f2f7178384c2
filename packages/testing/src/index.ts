export type { ScriptedApprovals, ScriptedDecision } from "./approvals.ts";
export type { SendOptions, SentMessage, TestChannel } from "./channel.ts";
export type { ScriptedMcpServers, ScriptedMcpTool } from "./mcp.ts";
export type { RecordedRequest, ScriptedModel, ScriptedReply } from "./model.ts";
export { createTestHost, type TestHost, type TestHostOptions } from "./test-host.ts";
