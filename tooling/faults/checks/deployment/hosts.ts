import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { filterJournal } from "../../src/audit.ts";
import { createDeployment } from "../../src/deployment.ts";
import { startModel } from "../../src/model.ts";
import { createRandom } from "../../src/run-mode.ts";
import { pollValue } from "./timing.ts";

const MCP_TOOL = "notes__record";

/** Requires an approval for a chat's call of the MCP tool, and journals the work of its host. */
const POLICY_PLUGIN = `export default (api) => {
  const writeJournal = (kind, fields) =>
    void process.stdout.write(JSON.stringify({ kind, host: process.env.PROBE_NAME, ...fields }) + "\\n");
  api.on("before_tool_call", ({ toolName, params: { text } }) => {
    if (toolName === "${MCP_TOOL}" && !text.startsWith("<job"))
      return { requireApproval: { title: "Record it?", description: text, timeoutMs: 10_000 } };
  });
  api.on("message_sent", ({ success }, { channelId }) => success && writeJournal("sent", { channelId }));
  api.on("after_compaction", () => writeJournal("compacted"));
  api.on("cron_changed", ({ action, jobId }) => action === "started" && writeJournal("jobStarted", { jobId }));
};`;

/** Starts a model whose chats call tools and compact at random. A turn whose id starts with `warm` does both. */
async function startChatModel(mcpCallsPath) {
  const model = await startModel();
  const requestedIds = new Set();
  const random = createRandom(24);
  model.config.agents.defaults.compaction = { keepRecentTokens: 50 };
  const args = [join(import.meta.dirname, "../../scripts/mcp-server.ts"), mcpCallsPath];
  model.config.mcp = { servers: { notes: { command: process.execPath, args } } };
  model.selectTool = (id) => (/^(job|warm)/.test(id) || random(3) === 0 ? MCP_TOOL : "probe");
  model.onRequest = (id) => {
    requestedIds.add(id);
    // A prompt of 3,000 tokens exceeds the compaction threshold.
    model.promptTokens = id.startsWith("warm") || random(6) === 0 ? 3000 : 0;
  };
  return { model, requestedIds };
}

/** Starts `hostCount` hosts, each with its own state directory, the probe plugin and the plugins of `channel`. */
export async function startHosts({ hostCount, location, journal, channel }) {
  const mcpCallsPath = join(createTempDirectory({ "mcp-calls": "" }), "mcp-calls");
  const { model, requestedIds } = await startChatModel(mcpCallsPath);
  const plugins = [writePlugin("policy", POLICY_PLUGIN), ...channel.pluginPaths];
  const deployments = Array.from({ length: hostCount }, (_, index) =>
    createDeployment({ model, location, journal, plugins, config: channel.getConfig(index) }),
  );
  const hosts = [];
  let launchCount = 0;

  async function launchHost(index) {
    const options = { name: `h${launchCount++}`, env: channel.env, nodeFlags: ["--expose-gc"] };
    const host = await deployments[index].launch(options).waitFor("running");
    await host.runCommand("startTraffic", { chats: [], pauseMs: 600, without: ["config"] });
    hosts[index] = host;
  }

  await Promise.all(deployments.keys().map(launchHost));
  const countEntries = (kind) => filterJournal(journal, kind).length;
  return {
    model,
    requestedIds,
    journal,
    channel,
    hosts,
    launchHost,
    countEntries,
    listMcpCallIds: () => readFileSync(mcpCallsPath, "utf8").match(/[\w.-]+/g) ?? [],
    /** Waits for `count` more journal entries of `kind`. */
    waitForEntries: (kind, count) =>
      pollValue(() => countEntries(kind), `"${kind}" entries`).toBeGreaterThanOrEqual(countEntries(kind) + count),
  };
}
