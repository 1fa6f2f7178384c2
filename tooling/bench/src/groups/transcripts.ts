import type { TranscriptApi } from "@oc/transcript-runtime";
import type Sqlite from "better-sqlite3";
import type { Group, Probe, Work } from "../group.ts";
import { assertEqual, timeEach } from "../measure.ts";

const message = { role: "user", content: "A short message, as in a chat", timestamp: 1_900_000_000_000 };

/** A transcript of at least `size` messages. */
function createTranscriptWork(size: number): Record<"append" | "raw" | "visible", Work<Probe>> {
  const id = { agentId: "main", sessionKey: `agent:main:of-${size}`, sessionId: `of-${size}` };
  let filled = 0;

  async function open({ sdk }: Probe): Promise<TranscriptApi> {
    const api = await sdk<TranscriptApi>("session-transcript-runtime");
    for (; filled < size; filled++) await api.appendSessionTranscriptMessageByIdentity({ ...id, message });
    return api;
  }

  /** Times the second page, which needs a cursor. */
  async function timePage(read: (cursor?: string) => Promise<{ kind: string; cursor?: string; hasMore?: boolean }>) {
    const { cursor } = await read();
    return timeEach(async () => assertEqual((await read(cursor)).hasMore, true));
  }

  return {
    async append(probe) {
      const { appendSessionTranscriptMessageByIdentity: append } = await open(probe);
      return timeEach(async () => assertEqual((await append({ ...id, message }))?.appended, true));
    },
    async raw(probe) {
      const { readSessionTranscriptRawDelta: read } = await open(probe);
      return timePage((cursor) => read({ ...id, cursor, maxEvents: 100 }));
    },
    async visible(probe) {
      const { readSessionTranscriptVisibleMessageDelta: read } = await open(probe);
      return timePage((cursor) => read({ ...id, cursor, maxMessages: 100 }));
    },
  };
}

function openBaseline(db: Sqlite.Database) {
  db.exec("create table if not exists event (seq integer primary key, id text not null unique, json text not null)");
  const insert = db.prepare("insert into event (id, json) values (?, ?)");
  return (): number => {
    const id = crypto.randomUUID();
    const event = { type: "message", id, parentId: id, timestamp: new Date().toISOString(), message };
    return insert.run(id, JSON.stringify(event)).changes;
  };
}

function appendBaseline(db: Sqlite.Database): Promise<number> {
  const append = openBaseline(db);
  return timeEach(() => assertEqual(append(), 1));
}

function timePageBaseline(db: Sqlite.Database): Promise<number> {
  Array.from({ length: 300 }, openBaseline(db));
  const page = db.prepare<[], string>("select json from event where seq > 100 order by seq limit 100").pluck();
  return timeEach(() => assertEqual(page.all().map((json) => JSON.parse(json)).length, 100));
}

const short = createTranscriptWork(300);
const small = createTranscriptWork(1000);
const large = createTranscriptWork(100_000);

export default {
  usesDatabase: true,
  rows: [
    {
      name: "transcript-raw",
      title: "Transcript page of 100 raw events",
      target: 3,
      run: short.raw,
      baseline: timePageBaseline,
    },
    {
      name: "transcript-visible",
      title: "Transcript page of 100 visible messages",
      target: 7,
      run: short.visible,
      baseline: timePageBaseline,
    },
    { name: "transcript-append", title: "Transcript append", target: 20, run: short.append, baseline: appendBaseline },
    {
      name: "transcript-page-growth",
      title: "Visible transcript page, 1,000 → 100,000 events",
      small: small.visible,
      large: large.visible,
    },
    {
      name: "transcript-append-growth",
      title: "Transcript append, 1,000 → 100,000 events",
      small: small.append,
      large: large.append,
    },
  ],
} satisfies Group;
