import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";
import { setUp } from "./setup.ts";

test("resolves directories and identity from the config argument", async () => {
  const { api, stateDir } = await setUp([], { env: { HOME: "/home/me" } });
  const { resolveAgentDir, resolveAgentWorkspaceDir, resolveAgentIdentity } = api.agent;
  const entries = { first: { workspace: "~/own" }, boss: { default: true, identity: { name: "Boss" } } };
  const shared = { agents: { entries, defaults: { workspace: "/w" } } };
  expect(["first", "boss", "../Two Words"].map((id) => resolveAgentWorkspaceDir(shared, id))).toEqual([
    "/home/me/own",
    "/w",
    "/w/two-words",
  ]);
  expect(resolveAgentWorkspaceDir({}, "b", { OPENCLAW_STATE_DIR: "/s" })).toBe("/s/workspace-b");
  expect(resolveAgentDir({}, "B")).toBe(join(stateDir, "agents/b/agent"));
  expect(resolveAgentIdentity(shared)).toEqual({ name: "Boss" });
  expect(resolveAgentIdentity(shared, "first")).toBeUndefined();
});

const cfg = { agents: { defaults: { timeoutSeconds: 7 } } };

test.each([
  [{}, 172_800_000],
  [cfg, 7000],
  [{ cfg, overrideMs: -1, overrideSeconds: 2 }, 7000],
  [{ cfg, overrideSeconds: 2 }, 2000],
  [{ overrideMs: 5, minMs: 100 }, 100],
  [{ overrideMs: 0 }, 2_147_000_000],
  [{ overrideSeconds: 1e12 }, 2_147_000_000],
])("resolves the timeout of %j", async (input, expected) => {
  expect((await setUp()).api.agent.resolveAgentTimeoutMs(input)).toBe(expected);
});

test("creates a workspace without overwriting files", async () => {
  const { api, stateDir } = await setUp();
  const { ensureAgentWorkspace } = api.agent;
  const dir = createTempDirectory({ "AGENTS.md": "mine", "BOOTSTRAP.md": "" });
  expect(await ensureAgentWorkspace()).toEqual({ dir: join(stateDir, "workspace"), bootstrapPending: false });
  expect(
    readdirSync((await ensureAgentWorkspace({ agents: { defaults: { workspace: join(stateDir, "a/b") } } })).dir),
  ).toEqual([]);
  const created = await ensureAgentWorkspace({
    dir,
    ensureBootstrapFiles: true,
    skipOptionalBootstrapFiles: ["SOUL.md"],
  });
  expect(created.bootstrapPending).toBe(true);
  expect(readFileSync(created.agentsPath, "utf8")).toBe("mine");
  expect(readdirSync(dir).sort()).toEqual(["AGENTS.md", "BOOTSTRAP.md", "IDENTITY.md", "USER.md"]);
});
