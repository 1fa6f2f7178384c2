import { setTimeout as sleep } from "node:timers/promises";
import { writeJournal } from "./journal.js";

const MAX_BACKLOG = 4;

/** Runs every kind of write concurrently, and a conversation in each of `chats`. Returns the function that stops it. */
export function startTraffic(chat, writes, { chats, pauseMs = 15, without = [] }) {
  let running = true;
  let sentCount = 0;
  const createSender = (name) => async () => {
    const backlog = await chat.queue.listPending({ limit: 1000 });
    if (backlog.filter(({ laneKey }) => laneKey === name).length < MAX_BACKLOG)
      await chat.sendMessage(name, sentCount++ % 2 === 0);
  };
  const actions = [
    ...Object.entries(writes).filter(([name]) => !without.includes(name)),
    ...chats.map((name) => ["sendMessage", createSender(name)]),
  ];
  const loops = actions.map(async ([action, act]) => {
    while (running) {
      const startedAt = performance.now();
      await act().catch(({ code, message }) =>
        writeJournal("failed", { action, code, message, ms: performance.now() - startedAt }),
      );
      await sleep(pauseMs);
    }
  });
  return async () => {
    running = false;
    await Promise.all(loops);
  };
}
