import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createConfig } from "@oc/config";
import { createManualClock } from "@oc/core";
import { createSandbox } from "@oc/sandbox";
import { createSystem } from "@oc/system";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";

const createConfigWith = (sandbox = {}, tools = {}, agent = {}) => ({
  agents: { defaults: { sandbox: { mode: "all", scope: "session", ...sandbox } }, entries: { main: agent } },
  tools: { allow: ["read"], ...tools },
});
const sessionKey = "agent:main:chat";

function resolveAuthority({ sandbox, tools, agent, row, ...params }) {
  const { resolveWorkspaceAuthority } = createSandbox({ sessions: { getSessionEntry: () => row } });
  return resolveWorkspaceAuthority({ config: createConfigWith(sandbox, tools, agent), sessionKey, ...params });
}

test("does not sandbox the main session in mode non-main, with no error", () => {
  const sandbox = { mode: "non-main", scope: "agent", workspaceAccess: "rw" };
  for (const key of ["main", "Agent:main:main"])
    expect(resolveAuthority({ sandbox, sessionKey: key })).toEqual({ sandboxed: false, workspaceAccess: "rw" });
  expect(resolveAuthority({ sandbox }).sandboxed).toBe(true);
});

test("reads the session entry that is stored under an unqualified key", () => {
  const getSessionEntry = ({ sessionKey: key }) => (key === "chat" ? { execNode: "n" } : undefined);
  const { resolveWorkspaceAuthority } = createSandbox({ sessions: { getSessionEntry } });
  expect(resolveWorkspaceAuthority({ config: createConfigWith(), sessionKey: "chat" }).confinementError).toContain(
    "execNode",
  );
});

const unrestricted = { sandbox: { tools: { allow: [] } } };
test.each([
  [{}, undefined],
  [{ sandbox: { backend: "ssh", scope: "agent" } }, "backend"],
  [{ agent: { sandbox: { scope: "agent" } } }, "scope"],
  [
    { sandbox: { docker: { dangerouslyAllowExternalBindSources: true } }, agent: { sandbox: { docker: {} } } },
    "dangerously",
  ],
  [{ tools: { elevated: { enabled: true } } }, "elevated"],
  [{ tools: { elevated: { enabled: true } }, agent: { tools: { elevated: { enabled: false } } } }, undefined],
  [{ row: { execNode: "n" } }, "execNode"],
  [{ tools: { allow: ["bundle-mcp"], sandbox: { tools: { allow: ["read", "files__write"] } } } }, "bundle-mcp"],
  [{ tools: { exec: { host: "gateway" } } }, "exec host"],
  [{ tools: { exec: { host: "gateway" } }, row: { execHost: "sandbox" } }, undefined],
  [{ sandbox: { browser: { allowHostControl: true } } }, "allowHostControl"],
  [{ tools: { sessions: { visibility: "all" } } }, undefined],
  [{ tools: { sessions: { visibility: "all" } }, sandbox: { sessionToolsVisibility: "all" } }, "other sessions"],
  [{ requiredToolNames: ["exec"] }, "required tool exec"],
  [{ tools: { allow: [] } }, "sessions_send"],
  [{ tools: { allow: [] }, sessionKey: "agent:main:subagent:1" }, undefined],
  [{ tools: { allow: [], ...unrestricted } }, "no allow list"],
  [{ tools: { allow: ["read", "mine"] } }, undefined],
  [{ tools: { allow: ["mine"], ...unrestricted }, confinedToolNames: ["Mine"] }, undefined],
  [{ tools: { allow: ["my_*"], ...unrestricted }, confinedToolNames: ["my_*"] }, "my_*"],
  [{ tools: { allow: ["notes"], sandbox: { tools: { allow: ["read", "note_add"] } } } }, "notes"],
])("%j has the confinement error %s", (params, expectedText) => {
  expect(resolveAuthority(params).confinementError).toEqual(expectedText && expect.stringContaining(expectedText));
});

const DOCKER = `#!/bin/sh
cd "\${0%/*}"; echo "$1" >> calls
[ -e down ] && { echo "Cannot connect to the Docker daemon" >&2; exit 1; }
case $1 in
  inspect) [ -e hash ] || { echo "Error: No such container: x" >&2; exit 1; }; echo "$(cat running) $(cat hash)" ;;
  create) printf '%s\\n' "$@" > created; sed -n 's/^--label=.*=//p' created > hash; echo false > running ;;
  start) echo true > running ;;
  rm) rm hash ;;
esac`;

function setUpDocker() {
  const directory = createTempDirectory({ docker: DOCKER });
  const clock = createManualClock();
  const getPath = (name) => join(directory, name);
  chmodSync(getPath("docker"), 0o755);
  const runCommand = createSystem({ env: { PATH: `${directory}:/usr/bin:/bin` } }).runCommandWithTimeout;
  const createHost = () => {
    const sandbox = createSandbox({ sessions: { getSessionEntry() {} }, runCommand, clock });
    return (settings) =>
      sandbox.prepareWorkspaceAuthority({
        config: createConfigWith(settings),
        sessionKey,
        workspaceDir: getPath('a,"b'),
      });
  };
  const readLines = (name) => readFileSync(getPath(name), "utf8").trim().split("\n");
  return { file: getPath, clock, newHost: createHost, lines: readLines, prepare: createHost() };
}

test("creates one restricted container, and replaces it only after 5 minutes without use", async () => {
  const { file: getPath, clock, newHost: createHost, lines: readLines, prepare } = setUpDocker();
  await Promise.all([prepare({ workspaceAccess: "ro" }), prepare({ workspaceAccess: "ro" })]);
  expect(readLines("calls")).toEqual(["inspect", "create", "start", "inspect"]);
  const mount = `--mount=type=bind,"source=${getPath('a,""b')}","target=/workspace",readonly`;
  expect(readLines("created")).toEqual(
    expect.arrayContaining(["--read-only", "--cap-drop=ALL", "--network=none", mount]),
  );

  await expect(prepare({})).rejects.toMatchObject({ code: "SANDBOX_IN_USE" });
  await clock.advance(300_000);
  await expect(createHost()({})).rejects.toMatchObject({ code: "SANDBOX_IN_USE" });
  await prepare({});
  expect(readLines("calls").slice(-3)).toEqual(["rm", "create", "start"]);
  expect(readLines("created").join()).not.toContain("--mount");
});

test("does not call Docker for a session that is not confined, and reports an engine that is down", async () => {
  const { file: getPath, prepare } = setUpDocker();
  await Promise.all([prepare({ mode: "off" }), prepare({ scope: "agent" })]);
  for (const docker of [{ network: "host" }, { binds: [`${getPath("docker")}:/data`] }])
    await expect(prepare({ workspaceAccess: "rw", docker })).rejects.toMatchObject({ code: "SANDBOX_INVALID" });
  expect(existsSync(getPath("calls"))).toBe(false);
  writeFileSync(getPath("down"), "");
  await expect(prepare({})).rejects.toThrow("Cannot connect to the Docker daemon");
});

test.each([
  ["ro", "/data:rw", "exceeds workspaceAccess"],
  ["none", "/data:ro", "exceeds workspaceAccess"],
  ["rw", "/workspace/data", "/workspace"],
  ["rw", "/", "/workspace"],
])("with workspaceAccess %s, rejects a bind to %s", async (workspaceAccess, target, message) => {
  const { file: getPath, prepare } = setUpDocker();
  mkdirSync(getPath('a,"b'));
  await expect(prepare({ workspaceAccess, docker: { binds: [`${getPath('a,"b')}:${target}`] } })).rejects.toMatchObject(
    {
      code: "SANDBOX_INVALID",
      message: expect.stringContaining(message),
    },
  );
});

test.each([
  { agents: { defaults: { sandbox: { mode: `\${UNSET}` } } } },
  { agents: { entries: { main: { sandbox: { mode: `\${UNSET}` } } } } },
  createConfigWith({}, { exec: { host: `\${UNSET}` } }),
])("throws if a sandbox setting is unresolved (%#)", (settings) => {
  const path = join(createTempDirectory({ "config.json": settings }), "config.json");
  expect(() => resolveAuthority({ config: createConfig({ path, env: {} }).current() })).toThrow("UNSET is not set");
});
