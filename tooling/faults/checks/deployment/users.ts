import { filterJournal } from "../../src/audit.ts";
import { selectByRunMode } from "../../src/run-mode.ts";
import { startLoop } from "./timing.ts";

const CHATS_PER_HOST = 3;
const MESSAGE_INTERVAL_MS = selectByRunMode(100, 600);
/** The number of a chat's accepted messages that may wait for their turn. */
const MAX_BACKLOG = 4;

/** Writes in each chat, to each host in turn, as behind a load balancer. Returns the function that stops it. */
export function startChats({ hosts, channel, requestedIds }) {
  const stopFunctions = Array.from({ length: hosts.length * CHATS_PER_HOST }, (_, chatIndex) => {
    const acceptedIds = [];
    let sendCount = chatIndex;
    return startLoop(MESSAGE_INTERVAL_MS, async () => {
      if (acceptedIds.length >= MAX_BACKLOG && !requestedIds.has(acceptedIds.at(-MAX_BACKLOG))) return;
      const host = hosts[sendCount++ % hosts.length];
      // A message is not accepted while its host or the database is down.
      await channel.sendMessage(host, `chat${chatIndex}`, sendCount % 2 === 0).then(
        (id) => acceptedIds.push(id),
        () => {},
      );
    });
  });
  return () => Promise.all(stopFunctions.map((stopLoop) => stopLoop()));
}

/** Decides each approval prompt with `/approve`, and denies every fourth. Returns the allowed message ids. */
export function startOperator({ journal, hosts, channel }) {
  const allowedIds = new Set();
  let decidedCount = 0;
  let sendCount = 0;
  startLoop(50, async () => {
    const prompts = filterJournal(journal, "statusReply").filter(({ text }) => text.startsWith("Approval required"));
    for (const { id, text } of prompts.slice(decidedCount)) {
      const decision = decidedCount % 4 === 3 ? "deny" : "allow-once";
      if (decision !== "deny") allowedIds.add(id);
      const command = `${/\/approve \S+/.exec(text)[0]} ${decision}`;
      try {
        await channel.sendOperatorCommand(hosts[sendCount++ % hosts.length], command);
      } catch {
        return; // The host or the database is down, so the next iteration repeats the command.
      }
      decidedCount++;
    }
  });
  return allowedIds;
}
