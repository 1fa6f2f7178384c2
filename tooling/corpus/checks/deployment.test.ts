// The deployment scenario of the fault tests, with the published Slack plugin on the Events API.
import { readFileSync } from "node:fs";
import { reportMissingExecutable, startPostgres } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { runScenario, SCENARIO_TIMEOUT_MS } from "../../faults/checks/deployment/scenario.ts";
import { filterJournal } from "../../faults/src/audit.ts";
import { getPluginPath } from "./harness.ts";
import { signEvent, startSlack, toId } from "./platforms/slack.ts";

/** The network namespace is private, and no ephemeral port is this low, so a restarted host finds its port free. */
const FIRST_GATEWAY_PORT = 19_000;

const unescapeText = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">");
const extractId = (text) => /<([\w.-]+)>/.exec(text)?.[1];

function classifyMessage(text) {
  if (text.startsWith("re ")) return "reply";
  // The plugin reports a turn's tool calls in a message that it edits.
  return text.startsWith("Working") ? "progress" : "statusReply";
}

/** Returns the scenario's view of Slack. A message is accepted when its event gets HTTP 200. */
async function startSlackChannel(journal) {
  let isDown = false;
  let messageCount = 0;
  function onWrite({ chat, text: escapedText }) {
    const text = unescapeText(escapedText);
    journal.push({ kind: isDown ? "rejectedSend" : classifyMessage(text), chat, id: extractId(text), text });
    return isDown ? "service_unavailable" : undefined;
  }
  const slack = await startSlack({ dmPolicy: "open", onWrite });
  const settings = { ...slack.config, enabled: true, allowFrom: ["*"] };

  async function postMessage(host, from, text) {
    const { port } = JSON.parse(readFileSync(`${host.stateDir}/openclaw.json`, "utf8")).gateway;
    const response = await fetch(`http://127.0.0.1:${port}/slack/events`, signEvent(slack.createEvent({ from, text })));
    await response.arrayBuffer();
    if (!response.ok) throw new Error(`The event was rejected with HTTP ${response.status}`);
  }

  return {
    id: "slack",
    pluginPaths: [getPluginPath("@openclaw/slack")],
    env: { SLACK_API_URL: slack.apiUrl },
    getConfig: (hostIndex) => ({ gateway: { port: FIRST_GATEWAY_PORT + hostIndex }, channels: { slack: settings } }),
    getRecipient: (chat) => `user:${toId("U", chat)}`,
    async sendMessage(host, chat, withTool) {
      const id = `m${messageCount++}`;
      await postMessage(host, chat, `<${id}>${withTool ? " with tool" : ""}`);
      journal.push({ kind: "accepted", chat, id });
      return id;
    },
    sendOperatorCommand: (host, text) => postMessage(host, "operator", text),
    async readStored(host, chats) {
      const peerIds = chats.map((chat) => toId("U", chat));
      const stored = await host.runCommand("stored", peerIds, "slack");
      return { ...stored, chats: Object.fromEntries(chats.map((chat, index) => [chat, stored.chats[peerIds[index]]])) };
    },
    setOutage(value) {
      isDown = value;
    },
    listMessages: slack.listMessages,
  };
}

async function runOnSlack(hostCount, server?) {
  const journal = [];
  const channel = await startSlackChannel(journal);
  await runScenario({ hostCount, server, journal, channel });
  // The plugin edits and deletes previews, so a reply that was sent may not have remained.
  const visibleTexts = new Set(channel.listMessages().map(({ text }) => unescapeText(text)));
  expect(filterJournal(journal, "accepted").filter(({ id }) => !visibleTexts.has(`re <${id}>`))).toEqual([]);
}

const options = { timeout: SCENARIO_TIMEOUT_MS };

test("one host on SQLite answers Slack in order, and runs each job and tool once", options, () => runOnSlack(1));

test("three hosts on PostgreSQL do the same, also when the database restarts", options, async ({ skip }) => {
  // PostgreSQL does not run as root, which is the only user in a network namespace that another user has created.
  const hasOneUser = /\s1\s*$/.test(readFileSync("/proc/self/uid_map", "utf8"));
  const server = hasOneUser ? undefined : await startPostgres();
  if (!server) reportMissingExecutable("PostgreSQL", "apt-get install postgresql, and run them as root");
  skip(!server);
  onTestFinished(server.destroy);
  await runOnSlack(3, server);
});
