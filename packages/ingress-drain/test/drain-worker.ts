// Drains until stdin ends. With a log path it records each handler's start and end; without one, its handlers never
// return.
import { appendFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { runDrain } from "@oc/ingress-drain";
import { createIngressQueues } from "@oc/ingress-queue";
import { openDatabase } from "../../../tooling/test-kit/src/open.ts";

const [location, log] = process.argv.slice(2);
const db = openDatabase(location);
const queue = createIngressQueues({ db }).forPlugin({ id: "chat" }).openChannelIngressQueue();
const drain = runDrain({
  queue,
  concurrency: 2,
  pollIntervalMs: 50,
  deriveLaneKey: ({ id }) => id[0],
  async dispatchClaimedEvent({ id }) {
    if (!log) return new Promise(() => console.log("holding"));
    appendFileSync(log, `${id} start ${process.pid}\n`);
    await setTimeout(5);
    appendFileSync(log, `${id} end ${process.pid}\n`);
  },
});
await queue.listClaims();
console.log("ready");
process.stdin.resume().on("end", () => drain.stop().then(db.close));
