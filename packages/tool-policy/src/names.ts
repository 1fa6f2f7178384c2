import { normalizeId } from "@oc/core";

const toSessionToolNames = (...names: string[]): string[] => names.map((name) => `sessions_${name}`);

/** The plugin id under which the tools of MCP servers are allowed or denied. */
export const MCP_PLUGIN_ID = "bundle-mcp";

const FS = ["read", "write", "edit", "apply_patch"];
const RUNTIME = ["exec", "process", "code_execution"];
const WEB = ["web_search", "x_search", "web_fetch"];
const SESSIONS = [
  ...toSessionToolNames("list", "history", "search", "send", "spawn", "yield"),
  "subagents",
  "session_status",
];

const OTHER_GROUPS = {
  "group:sessions": [...SESSIONS, "sessions", "conversations_list", "conversations_send", "conversations_turn"],
  "group:memory": ["memory_search", "memory_get"],
  "group:ui": ["browser", "canvas", "screen", "theme", "dashboard", "terminal", "portal", "show_widget"],
  "group:automation": ["cron", "automations", "gateway", "heartbeat_respond", "plugins", "openclaw"],
  "group:messaging": ["message"],
  "group:nodes": ["nodes", "computer"],
  "group:agents": ["agents_list", "update_plan", "get_goal", "create_goal", "update_goal", "ask_user"],
  "group:media": ["image", "view_image", "image_generate", "music_generate", "video_generate", "tts", "pdf"],
};

export const GROUPS: Readonly<Record<string, string[]>> = {
  "group:fs": FS,
  "group:runtime": RUNTIME,
  "group:web": WEB,
  ...OTHER_GROUPS,
  "group:openclaw": [...WEB, "code_execution", ...Object.values(OTHER_GROUPS).flat()].filter(
    (name) => name !== "canvas",
  ),
};

/** What a harness or a CLI backend is assumed to provide by itself. */
export const NATIVE_TOOLS: readonly string[] = [...FS, ...RUNTIME, ...WEB];

/** `full` is absent, because it restricts nothing. */
export const PROFILES: Readonly<Record<string, string[]>> = {
  minimal: ["session_status"],
  coding: [...FS, ...RUNTIME, ...WEB, ...SESSIONS, "image", "update_plan", "cron", MCP_PLUGIN_ID],
  messaging: ["message", ...toSessionToolNames("list", "history", "search", "send"), "session_status", MCP_PLUGIN_ID],
};

export const SANDBOX_DEFAULT_ALLOW: string[] = [...FS, "exec", "process", "image", ...SESSIONS];

export const SUBAGENT_DENY: string[] = [
  "gateway",
  "agents_list",
  "session_status",
  "cron",
  "sessions_send",
  "conversations_*",
];
export const DEEPEST_SUBAGENT_DENY: string[] = [
  "subagents",
  ...toSessionToolNames("list", "history", "search", "spawn"),
];

const CORE_TOOL_NAMES: ReadonlySet<string> = new Set([
  ...Object.values(PROFILES)
    .flat()
    .filter((name) => name !== MCP_PLUGIN_ID),
  ...["gateway", "agents_list", "browser", "canvas", "nodes"],
]);

/** Trims and lower-cases `name`, and maps the alias `bash` to `exec`. */
export function normalizeToolName(name: string): string {
  const normalized = normalizeId(name);
  return normalized === "bash" ? "exec" : normalized;
}

/** Whether `name` is reserved for a host's own tools. */
export function isCoreToolName(name: string): boolean {
  return CORE_TOOL_NAMES.has(normalizeToolName(name));
}
