import { type Database, defineSchema, sql } from "@oc/db";
import { Operation, type Topics } from "@oc/db/driver";
import { CHANNEL, type NotificationMessage } from "./protocol.ts";

/** Bounds the notifications of a busy host, each of which costs every other host a query. */
const MIN_INTERVAL_MS = 10;

const notifyQuery = defineSchema({ area: "notifications", migrations: [] }).query(
  (db, { payloads }: { payloads: string[] }) =>
    db.selectNoFrom(
      sql`(select count(pg_notify(${CHANNEL}, payload)) from unnest(${payloads}::text[]) as payload)`.as("sent"),
    ),
);

/** Wakes this process's listeners immediately, and those of other processes with one statement for all queued topics. */
export class Notifier {
  readonly #run: Database["run"];
  readonly #topics: Topics;
  readonly #payloadPrefix = `${crypto.randomUUID()} `;
  readonly #queuedTopics = new Set<string>();
  /** Whether a statement is running, or has ended less than `MIN_INTERVAL_MS` ago. */
  #isThrottled = false;

  constructor(run: Database["run"], topics: Topics) {
    this.#run = run;
    this.#topics = topics;
  }

  readonly notify: Database["notify"] = (topic) => {
    this.#topics.wake(topic);
    this.#queuedTopics.add(topic);
    if (!this.#isThrottled) this.flush();
  };

  readonly receive = ({ payload }: NotificationMessage): void => {
    if (payload === undefined) this.#topics.wakeAll();
    else if (!payload.startsWith(this.#payloadPrefix)) this.#topics.wake(payload.slice(this.#payloadPrefix.length));
  };

  /** Sends the queued topics. */
  readonly flush = (): void => {
    this.#isThrottled = this.#queuedTopics.size > 0;
    if (!this.#isThrottled) return;
    const payloads = Array.from(this.#queuedTopics, (topic) => this.#payloadPrefix + topic);
    this.#queuedTopics.clear();
    const scheduleFlush = (): unknown => setTimeout(this.flush, MIN_INTERVAL_MS);
    this.#run(new Operation("write", undefined, () => notifyQuery.run({ payloads }))).then(
      scheduleFlush,
      scheduleFlush,
    );
  };
}
