import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseCommand } from "@oc/channel";
import { createConfig } from "@oc/config";
import { formatSessionKey, normalizeSessionKey, parseDuration, parseSessionKey } from "@oc/core";
import { openSqlite } from "@oc/db";
import { restoreBackup, writeBackup } from "@oc/db/backup";
import { offlineTransport } from "@oc/providers/offline";
import { createRuntime, schemas } from "@oc/runtime";
import { importSessions } from "@oc/session-store/import";
import { createTempDirectory, describeEngines } from "@oc/test-kit";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { seed, selectByRunMode } from "../src/run-mode.ts";
import { openSdk } from "./sdk.ts";

const assertProperty = (arbitrary, check, runs = 2000) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (value) => void (await check(value))),
    { seed, numRuns: selectByRunMode(runs, runs / 10) },
  );

const EDGE_CASE_STRINGS = [
  "",
  " ",
  "\0",
  "\n",
  "\r\n",
  "\ud800",
  "İ",
  "🙂",
  "__proto__",
  "constructor",
  "..",
  "/",
  "\\",
  '"',
  "%",
];

/** Generates text from a grammar's `pieces` in any order, mixed with edge-case characters. */
const generateText = (...pieces) =>
  fc
    .array(
      fc.oneof(
        { arbitrary: fc.constantFrom(...pieces), weight: 4 },
        fc.constantFrom(...EDGE_CASE_STRINGS),
        fc.string({ unit: "binary", maxLength: 3 }),
      ),
      { maxLength: 14 },
    )
    .map((parts) => parts.join(""));

const anyValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(...EDGE_CASE_STRINGS, -1, 1.5, 1e300, 2 ** 53, null),
);

/** Generates copies of `value` with one nested value replaced. */
function generateCorrupted(value) {
  if (typeof value !== "object" || value === null) return anyValue;
  const inside = Object.keys(value).map((key) =>
    generateCorrupted(value[key]).map((other) => Object.assign(structuredClone(value), { [key]: other })),
  );
  return fc.oneof(anyValue, ...inside.map((arbitrary) => ({ arbitrary, weight: 3 })));
}

/** Returns the result, or `undefined` for an error whose code matches `codes`. Any other error fails the test. */
const catchCodes = (codes, work) =>
  Promise.try(work).catch((error) => {
    if (!codes.test(error.code)) throw error;
  });

function openRuntime(database?) {
  const runtime = createRuntime({ stateDir: createTempDirectory(), database, env: {} });
  onTestFinished(runtime.close);
  return { runtime, api: runtime.forPlugin({ id: "junk" }) };
}

const id = { agentId: "main", sessionKey: "agent:main:main", sessionId: "s" };
const sessionKeys = generateText(
  "agent",
  "agent:",
  ":",
  "main",
  "Main",
  "signal:group:",
  "matrix:channel:",
  ":Thread:",
  "global",
);

test("session keys: normalizing twice changes nothing, and formatting the parsed key restores it", () =>
  assertProperty(sessionKeys, (text) => {
    const key = normalizeSessionKey(text);
    expect(normalizeSessionKey(key)).toBe(key);
    const parts = parseSessionKey(key);
    if (parts) expect(parseSessionKey(formatSessionKey(parts))).toEqual(parts);
  }));

test("markers: a parsed marker consists of its fields", async () => {
  const { parseSqliteSessionFileMarker } = await openSdk("session-store-runtime");
  await assertProperty(generateText("sqlite:", "sqlite:a:", ":", "main", "/a/b"), (text) => {
    const marker = parseSqliteSessionFileMarker(text);
    if (marker) expect(["sqlite", marker.agentId, marker.sessionId, marker.storePath].join(":")).toBe(text.trim());
  });
});

test("durations and commands parse to a value or undefined", () =>
  assertProperty(generateText("/", "new", "stop", "@bot", ":", "1", ".5", "-", "ms", "h", "e9"), (text) => {
    expect(parseDuration(text, "s")).not.toBeNaN();
    expect(parseCommand(text)?.name ?? "").toBeTypeOf("string");
  }));

test("directives: each parser only removes text, and does not change a text without directives", async () => {
  const { api } = openRuntime();
  const { parseInlineDirectives } = await openSdk("text-runtime");
  const tags = ["[[", "]]", "tts", "tts:", "[[tts:text]]", "[[/tts:text]]", "voice=", "reply_to:", "reply_to_current"];
  await assertProperty(
    generateText(...tags, "audio_as_voice", "MEDIA:", "https://a", "```", "`", "word"),
    async (text) => {
      const { directives } = await api.tts.prepareTtsRequest({ text });
      if (!directives.hasDirective) expect(directives.cleanedText).toBe(text);
      for (const remaining of [directives.cleanedText, parseInlineDirectives(text).text])
        expect(remaining.length).toBeLessThanOrEqual(text.length);
    },
  );
});

test("directives in a model's reply: the chat gets a reply, and never a local file", async () => {
  const runtime = createRuntime({
    stateDir: createTempDirectory(),
    env: {},
    adapters: { standInModel: offlineTransport },
  });
  onTestFinished(runtime.close);
  const { reply } = runtime.forPlugin({ id: "junk" }).channel;
  const tags = [
    "[[",
    "]]",
    "reply_to:",
    "[[reply_to_current]]",
    "\nMEDIA:",
    "https://a.invalid",
    "/etc/a",
    "file:",
    "```",
  ];
  let count = 0;
  await assertProperty(
    generateText(...tags),
    async (text) => {
      const sent = [];
      // The offline model echoes the prompt.
      const ctx = { Body: `say ${text}`, Provider: "chat", ChatType: "direct", SessionKey: `agent:main:${count++}` };
      const dispatcherOptions = { deliver: async (payload) => sent.push(payload) };
      await reply.dispatchReplyWithBufferedBlockDispatcher({ cfg: runtime.config.current(), ctx, dispatcherOptions });
      expect(sent).toMatchObject([{ text: expect.stringContaining("You said") }]);
      expect(sent[0].mediaUrls?.filter((url) => !url.startsWith("https://")) ?? []).toEqual([]);
    },
    500,
  );
});

test("config files: invalid content is rejected with a code", () => {
  const path = join(createTempDirectory(), "openclaw.json");
  const valid = {
    agents: { defaults: { model: "a/b" } },
    plugins: { load: { paths: ["a"] } },
    $include: [],
    bindings: [],
  };
  const text = generateText("{", "}", "[", "]", ":", ",", "a", "$include", '"${A}"', "'", "//", "/*", "NaN", "plugins");
  return assertProperty(
    fc.oneof(
      text,
      generateCorrupted(valid).map((value) => JSON.stringify(value)),
    ),
    async (content) => {
      writeFileSync(path, content);
      await catchCodes(/^CONFIG_/, () => expect(createConfig({ path, env: {} }).current()).toBeTypeOf("object"));
    },
  );
});

describeEngines((engine) => {
  test("session keys: a session is stored and found again, or rejected with a code", async () => {
    const { session } = openRuntime((await engine.create()).open()).api.agent;
    const storeSession = (sessionKey) =>
      catchCodes(/^SESSION_/, async () => {
        const scope = { agentId: "main", sessionKey };
        await session.upsertSessionEntry({ ...scope, entry: { sessionId: crypto.randomUUID(), label: sessionKey } });
        expect(session.getSessionEntry(scope).label).toBe(sessionKey);
      });
    await assertProperty(sessionKeys, storeSession, 500);
  });

  test("cursors: a corrupt one returns a reset, or a real suffix of the transcript", async () => {
    const { transcripts } = openRuntime((await engine.create()).open()).runtime;
    for (const content of "abcd")
      await transcripts.appendSessionTranscriptMessageByIdentity({ ...id, message: { role: "user", content } });
    for (const read of [
      transcripts.readSessionTranscriptRawDelta,
      transcripts.readSessionTranscriptVisibleMessageDelta,
    ]) {
      const getItems = ({ events, entries }) => events ?? entries;
      const all = getItems(await read(id));
      const { cursor } = await read({ ...id, maxEvents: 2, maxMessages: 2 });
      const forged = generateCorrupted(JSON.parse(Buffer.from(cursor, "base64url"))).map((fields) =>
        Buffer.from(JSON.stringify(fields)).toString("base64url"),
      );
      await assertProperty(
        fc.oneof(generateText(cursor, cursor.slice(0, 20), "="), forged),
        async (cursor) => {
          const delta = await read({ ...id, cursor });
          if (delta.kind !== "page") return expect(delta.kind).toBe("reset");
          expect(getItems(delta)).toEqual(all.slice(all.length - getItems(delta).length));
        },
        500,
      );
    }
  });

  test("imports: corrupt input is reported, and the valid session beside it is imported completely", async () => {
    const { runtime } = openRuntime((await engine.create()).open());
    const message = { role: "user", content: "hi" };
    const entry = {
      sessionId: "bad",
      updatedAt: 5,
      sessionFile: "bad.jsonl",
      label: "x",
      deliveryContext: { to: "a" },
      origin: {},
    };
    const events = [
      { type: "session", version: 3, id: "bad", timestamp: "2026-01-01T00:00:00Z" },
      { type: "message", id: "1", parentId: null, message },
      { type: "message", id: "2", parentId: "1", timestamp: 5, message: { ...message, idempotencyKey: "k" } },
    ];
    const toJsonLines = (events) =>
      [events]
        .flat()
        .map((event) => `${JSON.stringify(event)}\n`)
        .join("");
    const files = fc.tuple(
      sessionKeys,
      generateCorrupted(entry),
      generateCorrupted(events),
      generateText("{", "}", "\n"),
    );
    let count = 0;
    await assertProperty(
      files,
      async ([key, badEntry, badEvents, tail]) => {
        const agentId = `agent${count++}`;
        const good = { agentId, sessionKey: `agent:${agentId}:good`, sessionId: "good" };
        const rows = {
          [key]: entry,
          [`agent:${agentId}:bad`]: badEntry,
          [good.sessionKey]: { sessionId: "good", updatedAt: 1 },
        };
        const directory = createTempDirectory({
          "sessions.json": rows,
          "good.jsonl": toJsonLines(events.slice(1)),
          "bad.jsonl": toJsonLines(badEvents) + tail,
        });
        const { skipped } = await importSessions(runtime.sessions, { path: join(directory, "sessions.json"), agentId });
        expect(skipped.filter(({ reason }) => /Cannot read prop|is not a function|not iterable/.test(reason))).toEqual(
          [],
        );
        expect((await runtime.sessions.get(good)).sessionId).toBe("good");
        expect(await runtime.transcripts.readSessionTranscriptEvents(good)).toHaveLength(3);
        await runtime.transcripts.readSessionTranscriptVisibleMessageDelta({ ...good, sessionId: "bad" });
      },
      300,
    );
  });
});

test("backups: an altered one is rejected with a code, also with a recomputed checksum", async () => {
  const { runtime, api } = openRuntime();
  const path = join(createTempDirectory(), "backup");
  await api.state.openKeyedStore({ namespace: "n", maxEntries: 5 }).register("key", "value");
  await writeBackup(runtime.database, schemas, path);
  const valid = readFileSync(path);
  async function restoreContent(content) {
    const db = openSqlite(":memory:");
    writeFileSync(path, content);
    return restoreBackup(db, schemas, path).finally(db.close);
  }

  await assertProperty(
    fc.tuple(fc.nat(valid.length - 1), fc.integer({ min: 1, max: 255 }), fc.boolean()),
    ([offset, flip, cut]) => {
      const altered = cut
        ? valid.subarray(0, offset)
        : valid.map((byte, index) => (index === offset ? byte ^ flip : byte));
      return expect(restoreContent(altered)).rejects.toMatchObject({ code: "BACKUP_DAMAGED" });
    },
    500,
  );

  const lines = valid
    .toString()
    .trim()
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  const bodies = generateCorrupted(lines).map((lines) =>
    [lines]
      .flat()
      .map((line) => `${JSON.stringify(line)}\n`)
      .join(""),
  );
  await assertProperty(
    fc.tuple(bodies, fc.constantFrom("", "{\n")),
    ([body, tail]) =>
      catchCodes(/^(BACKUP|DB)_/, () =>
        restoreContent(
          `${body}${tail}"${createHash("sha256")
            .update(body + tail)
            .digest("hex")}"\n`,
        ),
      ),
    500,
  );
});
