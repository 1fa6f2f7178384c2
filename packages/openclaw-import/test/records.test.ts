import { hash } from "node:crypto";
import { zstdCompressSync } from "node:zlib";
import { extractText } from "@oc/core";
import { importOpenClaw } from "@oc/openclaw-import";
import { createRuntime } from "@oc/runtime";
import { createScheduler } from "@oc/scheduler";
import { describeEngines, startModelServer } from "@oc/test-kit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  buildAppendSql,
  countImported,
  createSource,
  getSkipReasons,
  RELEASES,
  SESSION_KEY,
  snapshotFiles,
  writeFiles,
} from "./create-source.ts";

const PLUGIN = { id: "import-fixture" };
const IRC = { channel: "irc", accountId: "default" };
const TRANSCRIPT = { agentId: "main", sessionKey: SESSION_KEY, sessionId: "current" };
const RENEW_PAIRING_REQUESTS = "UPDATE channel_pairing_requests SET created_at = strftime('%Y-%m-%dT%H:%M:%fZ');";

describeEngines((engine) => {
  async function setUp(options) {
    const source = createSource(options);
    const target = await engine.create();
    const database = target.open();
    const runImport = (overrides) => importOpenClaw({ env: source.env, database, ...overrides });
    function openRuntime() {
      const runtime = createRuntime({ env: source.env, database: target.open() });
      onTestFinished(() => runtime.close());
      return runtime;
    }
    return { ...source, database, runImport, openRuntime };
  }
  const openStore = (runtime) => runtime.forPlugin(PLUGIN).state.openKeyedStore({ namespace: "seen", maxEntries: 10 });
  const readEvents = (runtime, sessionId = "current") =>
    runtime.transcripts.loadTranscriptEventsSync({ ...TRANSCRIPT, sessionId });

  describe.each(RELEASES)("state that %s wrote", (release) => {
    test("a conversation continues with its history and credential, and a cron job runs", async () => {
      const server = await startModelServer("Miso", "The digest");
      const config = {
        models: { providers: { acme: { baseUrl: server.baseUrl, api: "openai-completions" } } },
        agents: { defaults: { model: "acme/model" } },
      };
      // The job was due when it was recorded. That time may be ahead of this machine's clock.
      const shared = "UPDATE cron_jobs SET state_json = json_replace(state_json, '$.nextRunAtMs', 1000)";
      const { runImport, openRuntime, database } = await setUp({
        release,
        shared,
        files: { "openclaw.json": JSON.stringify(config) },
      });
      const report = await runImport();
      expect(report.enabledJobs).toMatchObject([
        { id: "digest", isOverdue: true },
        { id: "reminder", isOverdue: false },
      ]);

      const runtime = openRuntime();
      const { subagent } = runtime.forPlugin({ ...PLUGIN, trusted: true });
      await subagent.waitForRun(await subagent.run({ sessionKey: SESSION_KEY, message: "What is my cat called?" }));
      const [request] = server.requests;
      expect(request.headers.authorization).toBe("Bearer placeholder-key");
      expect(request.body.messages.slice(-5).map(({ content }) => extractText(content).trim())).toEqual([
        "My cat is called Miso",
        "Miso is a fine name",
        "meow ".repeat(10_000).trim(),
        "That is a lot of meowing",
        "What is my cat called?",
      ]);
      expect(request.rawBody).not.toContain("before the reset");
      expect((await runtime.sessions.get({ sessionKey: SESSION_KEY })).delivery.context).toMatchObject({
        ...IRC,
        to: "ada",
      });

      runtime.cron.start();
      const scheduler = createScheduler({ db: database });
      await vi.waitFor(
        async () =>
          expect((await scheduler.listRuns({ jobId: "digest" })).entries).toMatchObject([
            { status: "ok", summary: "The digest" },
          ]),
        10_000,
      );
      expect((await scheduler.get("reminder")).owner).toEqual({
        pluginId: PLUGIN.id,
        sessionKey: SESSION_KEY,
        tag: "nudge",
      });
      expect((await scheduler.update("hourly", { enabled: true })).state.nextRunAtMs).toBeGreaterThan(Date.now());
    });

    test("a plugin reads its data, a paired sender is allowed, and the source is unchanged", async () => {
      const shared = `${RENEW_PAIRING_REQUESTS} UPDATE plugin_blob_entries SET created_at = 1, expires_at = 2 WHERE entry_key = 'expired';
        UPDATE channel_ingress_events SET attempts = 2, last_attempt_at = 7, last_error = 'Timeout' WHERE event_id = 'claimed'`;
      const { runImport, openRuntime, directory } = await setUp({ release, shared });
      const filesBefore = snapshotFiles(directory);
      const dryReport = await runImport({ dryRun: true });
      const report = await runImport();
      expect(dryReport).toEqual({ ...report, dryRun: true });
      expect(snapshotFiles(directory)).toEqual(filesBefore);
      expect(getSkipReasons(report).shell).toContain('"command"');
      expect(report.plugins).toEqual([PLUGIN, { id: "irc" }]);
      expect(report.warnings).toEqual([expect.stringContaining("main/other:login is an OAuth login")]);
      expect(JSON.stringify(report)).not.toContain("placeholder");

      const runtime = openRuntime();
      const { state, channel, tasks } = runtime.forPlugin(PLUGIN);
      const entries = await openStore(runtime).entries();
      expect(entries).toMatchObject([
        { key: "zebra", value: { count: 1, text: "héllo 🦓" } },
        { key: "aardvark", value: [3] },
      ]);
      expect(entries[1].expiresAt - entries[1].createdAt).toBe(100 * 365 * 86_400_000);
      const blobs = state.openBlobStore({
        namespace: "files",
        maxEntries: 10,
        maxBytesPerEntry: 10,
        maxBytesPerNamespace: 100,
      });
      expect([...(await blobs.lookup("logo")).bytes]).toEqual([0, 255, 128]);
      expect(await blobs.deleteExpired()).toMatchObject([{ key: "expired", metadata: { path: "old.png" } }]);

      const queue = state.openChannelIngressQueue({ accountId: "work" });
      expect((await queue.listPending()).map(({ id }) => id)).toEqual(["claimed", "pending"]);
      expect(await queue.listFailed()).toMatchObject([
        { id: "failed", reason: "invalid", payload: { text: "failed" } },
      ]);
      expect(await queue.enqueue("completed", {})).toMatchObject({ kind: "completed", duplicate: true });
      expect(await queue.claimNext()).toMatchObject({
        id: "claimed",
        attempts: 2,
        lastAttemptAt: 7,
        lastError: "Timeout",
      });

      expect(await channel.pairing.readAllowFromStore(IRC)).toEqual(["ada"]);
      expect(await runtime.channels.pairing.list(IRC)).toMatchObject([{ id: "grace", meta: { name: "Grace" } }]);

      const flows = tasks.managedFlows.bindSession({ sessionKey: SESSION_KEY });
      const [flow] = flows.list();
      expect(flow).toMatchObject({
        status: "waiting",
        revision: 1,
        stateJson: { page: 1 },
        waitJson: { kind: "reply" },
      });
      expect(flows.getTaskSummary(flow.flowId)).toMatchObject({ total: 1, active: 1 });
      expect(flows.resume({ flowId: flow.flowId, expectedRevision: 1 }).applied).toBe(true);
    });
  });

  test("a repeat does not restore what was deleted, and a deleted session loses every transcript", async () => {
    const { runImport, openRuntime, database } = await setUp();
    await runImport();
    const runtime = openRuntime();
    const { pairing } = runtime.forPlugin(PLUGIN).channel;
    expect(readEvents(runtime, "before-reset")).toHaveLength(3);
    await pairing.removeAllowFromStoreEntry({ ...IRC, entry: "ada" });
    await openStore(runtime).delete("zebra");
    await createScheduler({ db: database }).remove("reminder");
    await runtime.sessions.deleteSessionEntry({ sessionKey: SESSION_KEY, eraseTranscript: true });

    expect(countImported(await runImport())).toBe(0);
    expect(await pairing.readAllowFromStore(IRC)).toEqual([]);
    expect(await runtime.sessions.get({ sessionKey: SESSION_KEY })).toBeUndefined();
    expect(readEvents(runtime)).toEqual([]);
    expect(readEvents(runtime, "before-reset")).toEqual([]);
  });

  test("the target's own session, state and credential are kept", async () => {
    const { runImport, openRuntime } = await setUp();
    const runtime = openRuntime();
    await runtime.sessions.upsertSessionEntry({ sessionKey: SESSION_KEY, entry: { sessionId: "ours", updatedAt: 1 } });
    await openStore(runtime).register("zebra", "ours");
    await runtime.modelAuth.profiles.add("main", "acme:default", { type: "token", provider: "acme", token: "ours" });
    const reasons = getSkipReasons(await runImport());
    for (const name of [`main/${SESSION_KEY}`, "import-fixture/seen/zebra", "main/acme:default"])
      expect(reasons[name]).toContain("was kept");
    expect((await runtime.sessions.get({ sessionKey: SESSION_KEY })).sessionId).toBe("ours");
    expect(await openStore(runtime).lookup("zebra")).toBe("ours");
    expect((await runtime.modelAuth.profiles.list("main"))[0].type).toBe("token");
  });

  test("an import that fails at any storage call resumes with no duplicate", { timeout: 60_000 }, async () => {
    const { runImport, openRuntime, database } = await setUp({
      shared: RENEW_PAIRING_REQUESTS,
      agent: buildAppendSql(5100),
    });
    let failureCount = 0;
    // A later attempt gets further, and one of them stops between each record and its journal entry.
    for (let callLimit = 1; ; callLimit += engine.name === "sqlite" && callLimit < 150 ? 1 : 10) {
      let callCount = 0;
      const run = (operation, lane) =>
        ++callCount === callLimit ? Promise.reject(new Error("Disk failure")) : database.run(operation, lane);
      await runImport({
        database: Object.assign(Object.create(null), database, {
          file: database.file,
          run,
          notify() {},
          listen: () => () => {},
        }),
      }).catch(() => failureCount++);
      if (callCount < callLimit) break;
    }
    expect(failureCount).toBeGreaterThan(2);
    const runtime = openRuntime();
    expect(readEvents(runtime)).toHaveLength(5105);
    expect(await runtime.sessions.get({ sessionKey: SESSION_KEY })).toMatchObject({
      sessionId: "current",
      label: "Ada",
    });
    expect(await runtime.channels.pairing.list(IRC)).toHaveLength(1);
    expect(
      await runtime.forPlugin(PLUGIN).state.openChannelIngressQueue({ accountId: "work" }).listFailed(),
    ).toHaveLength(1);
    expect(await createScheduler({ db: database }).list({ includeDisabled: true })).toHaveLength(3);
    expect(await runImport()).toMatchObject({
      counts: { pluginState: { existing: 2 }, blobs: { existing: 2 }, tasks: { existing: 1 } },
    });
  });

  test.runIf(engine.name === "sqlite")(
    "the commits of a long transcript grow with it",
    { timeout: 60_000 },
    async () => {
      const { runImport, openRuntime } = await setUp({ agent: buildAppendSql(70_000) });
      const batchSizes = [];
      let previousCount = 0;
      await runImport({
        onProgress({ kind, completed }) {
          if (kind === "events" && completed > previousCount) batchSizes.push(completed - previousCount);
          previousCount = completed;
        },
      });
      expect(Math.max(...batchSizes)).toBeGreaterThan(10_000);
      expect(readEvents(openRuntime())).toHaveLength(70_005);
    },
  );

  test("later events are added, unless the conversation has continued in the target", async () => {
    const { runImport, openRuntime } = await setUp();
    await runImport();
    const report = await runImport({ directory: createSource({ agent: buildAppendSql(2) }).directory });
    expect(report.counts.events.imported).toBe(2);
    const runtime = openRuntime();
    await runtime.transcripts.appendSessionTranscriptMessageByIdentity({
      ...TRANSCRIPT,
      message: { role: "user", content: "ours" },
    });
    const laterReport = await runImport({ directory: createSource({ agent: buildAppendSql(3) }).directory });
    expect(getSkipReasons(laterReport)["main/current"]).toContain("continued in the target");
    expect(readEvents(runtime).at(-1).message.content).toBe("ours");
  });

  test("a cold archive is read, and a missing or damaged one postpones its session", async () => {
    const events = [
      { type: "session", version: 4, id: "current" },
      { type: "message", id: "a", message: { role: "user", content: "cold" } },
    ];
    const lines = [
      { kind: "header" },
      ...events.map((event, seq) => ({ kind: "event", row: { seq, event_json: JSON.stringify(event) } })),
    ];
    const archive = zstdCompressSync(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    const agent = `DELETE FROM transcript_events WHERE session_id = 'current';
      INSERT INTO session_transcript_cold_archives (session_id, archive_name, archive_sha256, event_count, storage)
      VALUES ('current', 'a.jsonl.zst', '${hash("sha256", archive)}', 2, 'file');`;
    const { runImport, openRuntime, directory } = await setUp({ agent });
    const missingReport = await runImport();
    expect(missingReport.isIncomplete).toBe(true);
    expect(getSkipReasons(missingReport)[`main/${SESSION_KEY}`]).toContain("a.jsonl.zst is missing");
    writeFiles(directory, { "agents/main/sessions/cold/a.jsonl.zst": archive.subarray(1) });
    expect(getSkipReasons(await runImport())[`main/${SESSION_KEY}`]).toContain("a.jsonl.zst is damaged");
    writeFiles(directory, { "agents/main/sessions/cold/a.jsonl.zst": archive });
    expect(await runImport()).toMatchObject({ isIncomplete: false, counts: { sessions: { imported: 1 } } });
    expect(readEvents(openRuntime())[1]).toEqual(events[1]);

    const inDatabase = await setUp({
      agent: `${agent} UPDATE session_transcript_cold_archives SET storage = 'sqlite', archive_blob = X'${archive.toHex()}'`,
    });
    await inDatabase.runImport();
    expect(readEvents(inDatabase.openRuntime())[1]).toEqual(events[1]);
  });

  test("an entry of a retained namespace is imported to the retained store", async () => {
    const { runImport, openRuntime } = await setUp({
      shared: "INSERT INTO plugin_state_entries VALUES ('p', '@retained.log', 'first', '7', 1, NULL)",
    });
    await runImport();
    const store = openRuntime()
      .forPlugin({ id: "p" })
      .state.openKeyedStore({ namespace: "log", retention: "retained" });
    expect(await store.lookup("first")).toBe(7);
  });

  test("invalid records are named without their content, and the others are imported", async () => {
    const { runImport, openRuntime } = await setUp({
      agent: `INSERT INTO session_nodes (session_key, entry_json) VALUES ('agent:main:empty', '{}');
        UPDATE transcript_events SET event_json = '{"private text' WHERE session_id = 'current' AND seq = 2;
        UPDATE transcript_events SET event_zstd = X'00' WHERE event_zstd IS NOT NULL`,
      shared: `INSERT INTO plugin_state_entries VALUES ('p', 'n', 'old', '1', 1, 2), ('p', 'n', 'bad', 'private text', 1, NULL);
        INSERT INTO channel_pairing_allow_entries VALUES ('irc', 'default', '*', 1, 1);
        UPDATE channel_pairing_requests SET created_at = '2020-01-01T00:00:00Z'`,
    });
    const report = await runImport();
    expect(getSkipReasons(report)).toMatchObject({
      "main/agent:main:empty": expect.stringContaining("no sessionId"),
      "main/current#2": "The stored value is not valid JSON",
      "main/current#3": "The compressed event is damaged",
      "p/n/old": "It has expired",
      "p/n/bad": "The stored value is not valid JSON",
      "irc/default/*": "A wildcard would allow every sender",
      "irc/default/grace": "It has expired",
    });
    expect(JSON.stringify(report)).not.toContain("private text");
    expect(readEvents(openRuntime())).toHaveLength(3);
  });

  test("a job keeps its history, and is disabled if it loses a field that may restrict it", async () => {
    const { runImport, database } = await setUp({
      shared: `UPDATE cron_jobs SET job_json = json_set(job_json, '$.scheduledToolPolicy', json('{"mode":"account"}')) WHERE job_id = 'digest';
        UPDATE cron_jobs SET job_json = json_set(job_json, '$.failureAlert', json('false'), '$.displayName', 'R') WHERE job_id = 'reminder';
        INSERT INTO task_runs (task_id, runtime, source_id, status, created_at, ended_at, detail_json) VALUES
          ('t1', 'cron', 'digest', 'succeeded', 1, 2, '{"status":"ok","summary":"first"}'), ('t2', 'cron', 'digest', 'failed', 3, 4, NULL)`,
    });
    const report = await runImport();
    expect(report.warnings).toContainEqual(expect.stringMatching(/digest.* loses scheduledToolPolicy.*disabled/));
    expect(report.warnings).toContainEqual(expect.stringMatching(/reminder.* loses failureAlert$/));
    const scheduler = createScheduler({ db: database });
    expect((await scheduler.list()).map(({ id }) => id)).toEqual(["reminder"]);
    expect((await scheduler.listRuns({ jobId: "digest" })).entries).toMatchObject([
      { runId: "t2", status: "error" },
      { runId: "t1", status: "ok", summary: "first" },
    ]);
  });

  test.each(RELEASES)("each agent gets the inherited keys of %s, and only one the OAuth login", async (release) => {
    const files = { "openclaw.json": '{ agents: { list: [{ id: "main" }, { id: "work" }] } }' };
    const { runImport, openRuntime } = await setUp({ release, files });
    expect(getSkipReasons(await runImport())["work/other:login"]).toContain("cannot share an OAuth login");
    const { profiles } = openRuntime().modelAuth;
    expect((await profiles.list("main")).map(({ id }) => id)).toEqual(["acme:default", "other:login"]);
    expect((await profiles.list("work")).map(({ id }) => id)).toEqual(["acme:default"]);
  });
});
