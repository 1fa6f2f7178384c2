// Reports on standard output what the host has acknowledged, and reads commands from standard input.
import { createInterface } from "node:readline";
import * as transcripts from "openclaw/plugin-sdk/session-transcript-runtime";
import { extractId, openChat } from "./chat.js";
import { writeJournal } from "./journal.js";
import { openLocks } from "./locks.js";
import { measureHeapData, runSoak } from "./soak.js";
import { startTraffic } from "./traffic.js";
import { openWrites } from "./writes.js";

function formatMessage({ role, content }) {
  if (role === "toolResult") return "result";
  if (role === "user") return `user ${extractId(content)}`;
  return `${content.some(({ type }) => type === "toolCall") ? "call" : "reply"} ${extractId(content)}`;
}

export default function register(api) {
  const { runtime } = api;
  const chat = openChat(api);
  const { writes, read } = openWrites(runtime);
  let stopTraffic;

  async function readChat(name, channel) {
    const { agentId, sessionKey } = chat.resolveRoute(name, channel);
    const { sessionId } = runtime.agent.session.getSessionEntry({ agentId, sessionKey });
    const events = await transcripts.readSessionTranscriptEvents({ agentId, sessionKey, sessionId });
    return [name, events.flatMap(({ message }) => (message ? [formatMessage(message)] : []))];
  }

  const commands = {
    ...writes,
    sendMessage: chat.sendMessage,
    sendOperatorCommand: chat.sendOperatorCommand,
    runLocalTurn: chat.runLocalTurn,
    now: Date.now,
    measureHeapData,
    soak: (turns) => runSoak(runtime, chat, turns),
    startTraffic(options) {
      stopTraffic = startTraffic(chat, writes, options);
    },
    stopTraffic: () => stopTraffic(),
    ...openLocks(runtime),
    stored: async (chats, channel) => ({
      ...(await read()),
      chats: Object.fromEntries(await Promise.all(chats.map((name) => readChat(name, channel)))),
      deadLetters: await chat.queue.listFailed(),
    }),
  };

  createInterface({ input: process.stdin }).on("line", (line) => {
    const { request, command, args } = JSON.parse(line);
    Promise.try(commands[command], ...args).then(
      (result) => writeJournal("response", { request, result }),
      ({ code, message }) => writeJournal("response", { request, error: { code, message } }),
    );
  });
  writeJournal("registered");
}
