import { join } from "node:path";
import { createConfig } from "@oc/config";
import { createTempDirectory } from "@oc/test-kit";
import { isCoreToolName, resolveToolPolicy } from "@oc/tool-policy";
import { expect, test } from "vitest";

const tools = [
  ...["read", "exec", "cron", "subagents"].map((name) => ({ name })),
  { name: "Note_Add", pluginId: "notes" },
  { name: "note_wipe", pluginId: "notes", optional: true },
];
const withAgentTools = (agentTools) => ({ agents: { entries: { Main: { tools: agentTools } } } });
const subagent = { sessionKey: "agent:main:subagent:1" };

test.each([
  [{}, {}, "read exec cron subagents Note_Add"],
  [{ tools: { allow: [], deny: [" BASH "] } }, {}, "read cron subagents Note_Add"],
  [{ tools: { allow: ["*"], deny: ["group:fs", "s*a*s"] } }, {}, "exec cron Note_Add"],
  [{ tools: { allow: ["notes"], deny: ["note_add"] } }, {}, "note_wipe"],
  [{ tools: { allow: [" ", "re.d", "rea*ead"] } }, {}, ""],
  [{ tools: { profile: "coding" } }, {}, "read exec cron subagents"],
  [{ tools: { profile: "minimal", alsoAllow: ["group:plugins"] } }, {}, "Note_Add note_wipe"],
  [{ tools: { alsoAllow: ["note_wipe"] } }, {}, "read exec cron subagents Note_Add note_wipe"],
  [{ tools: { allow: ["read", "exec"] }, ...withAgentTools({ allow: ["exec", "cron"] }) }, {}, "exec"],
  [
    { tools: { profile: "minimal" }, ...withAgentTools({ profile: "coding", deny: ["cron"] }) },
    {},
    "read exec subagents",
  ],
  [{}, { sandboxed: true }, "read exec subagents"],
  [
    {
      tools: { sandbox: { tools: { allow: ["cron"], deny: ["exec"] } } },
      ...withAgentTools({ sandbox: { tools: { allow: [] } } }),
    },
    { sandboxed: true },
    "read cron subagents Note_Add",
  ],
  [{}, subagent, "read exec Note_Add"],
  [{ agents: { defaults: { subagents: { maxSpawnDepth: 2 } } } }, subagent, "read exec subagents Note_Add"],
  [{ tools: { deny: ["read"] } }, { toolsAllow: ["read", "note_wipe"] }, "note_wipe"],
  [{}, { toolsAllow: [] }, ""],
  [{}, { ...subagent, toolsAlsoAllow: ["note_wipe"] }, "read exec Note_Add note_wipe"],
  [{ tools: { allow: ["read"] } }, { toolsAlsoAllow: ["note_wipe"] }, "read"],
])("%j with %j offers '%s'", (config, run, expected) => {
  const { allows } = resolveToolPolicy({ config, agentId: "main", ...run });
  expect(tools.flatMap((tool) => (allows(tool) ? tool.name : [])).join(" ")).toBe(expected);
});

test("recognizes the core tool names", () => {
  expect(["Bash", "gateway", "notes"].map(isCoreToolName)).toEqual([true, true, false]);
});

test.each([{ deny: ["${UNSET}"] }, { profile: "${UNSET}" }, { subagents: { tools: { deny: ["${UNSET}"] } } }])(
  "throws for the unresolved setting %j",
  (tools) => {
    const config = createConfig({
      path: join(createTempDirectory({ "c.json": { tools } }), "c.json"),
      env: {},
    }).current();
    expect(() => resolveToolPolicy({ config, agentId: "main", ...subagent })).toThrow("UNSET is not set");
  },
);
