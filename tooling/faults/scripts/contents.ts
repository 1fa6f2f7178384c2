// The content of a stored-data fixture: writes it and reads it back, both through the public API.
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { createManualClock, silentObserver } from "@oc/core";
import { connectGateway } from "@oc/gateway/client";
import { offlineTransport } from "@oc/providers/offline";
import { createRuntime } from "@oc/runtime";

const sessionKey = "agent:main:main";
const token = "fixture-token";
const chat = { channel: "chat", accountId: "default" };
const compactedSessionKey = "agent:main:compacted";
const photoTranscript = { agentId: "main", sessionId: "photos", sessionKey: "agent:main:photos" };
const traceParent = "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01";

export const config = {
  gateway: { port: 0, auth: { token } },
  agents: { defaults: { compaction: { keepRecentTokens: 1 } } },
};

/** Reports tokens, so that the usage rows have totals. */
const meteredTransport = async (...args) => ({
  ...(await offlineTransport(...args)),
  usage: { input: 11, output: 7, cacheRead: 5, cacheWrite: 3, total: 26 },
});

/** Opens the stores on a manual clock, so that nothing in a fixture expires. */
export function openStores(stateDir, database) {
  const clock = createManualClock(Date.UTC(2027, 0, 1));
  const fetch = () => Promise.reject(new Error("A fixture reaches no network"));
  const runtime = createRuntime({
    stateDir,
    database,
    clock,
    fetch,
    env: {},
    adapters: { standInModel: meteredTransport },
    observer: { ...silentObserver, getTraceParent: () => traceParent },
  });
  const api = runtime.forPlugin({ id: "fixture" });
  const blobLimits = { maxEntries: 10, maxBytesPerEntry: 1000, maxBytesPerNamespace: 10_000 };
  return {
    clock,
    runtime,
    api,
    keyed: api.state.openKeyedStore({ namespace: "notes", maxEntries: 10 }),
    blobs: api.state.openBlobStore({ namespace: "files", ...blobLimits }),
    queue: api.state.openChannelIngressQueue(),
    flows: api.tasks.managedFlows.bindSession({ sessionKey }),
    runPrompt: (prompt) => runtime.agent.run({ sessionKey, prompt }),
  };
}

export async function writeContents({ clock, runtime, api, keyed, blobs, queue, flows, runPrompt }) {
  await keyed.register("plain", { text: "Grüße 🙂", list: [1, 2.5, null] });
  await keyed.register("nul\0key", "nul\0value", { ttlMs: 60_000 });
  await blobs.register(
    "bytes",
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
    { type: "example" },
  );

  for (const id of ["done", "dead", "claimed", "first", "second"])
    await queue.enqueue(id, { id }, { laneKey: id === "claimed" ? "other" : "room", metadata: { from: "ada" } });
  await queue.complete("done");
  await queue.fail("dead", { reason: "example", message: "It could not be handled" });
  await queue.release(await queue.claim("first"), { lastError: "once" });
  await queue.claim("claimed");

  await runPrompt("Before the reset");
  const { sessionId } = api.agent.session.getSessionEntry({ sessionKey });
  await keyed.register("earlier session", sessionId);
  await runtime.agent.resetSession({ agentId: "main", sessionKey, reason: "new" });
  await runPrompt("After the reset");
  const archived = { agentId: "main", sessionId: "archived", sessionKey: "agent:main:old" };
  await runtime.transcripts.appendSessionTranscriptMessageByIdentity({
    ...archived,
    message: { role: "user", content: "Old" },
  });
  await runtime.transcripts.archive(archived);
  const pendingTurn = await runtime.transcripts.pendingTurns.open({ owed: "a reply" });
  await runtime.agent.run({ sessionKey, prompt: "Still owed" }, { idempotencyKey: "m1", pendingTurn });

  const { flowId, revision } = flows.createManaged({ controllerId: "reviews", goal: "Review the draft" });
  flows.setWaiting({ flowId, expectedRevision: revision, waitJson: { for: "reply" } });
  flows.runTask({ flowId, runtime: "subagent", task: "Read it" });

  await runtime.modelAuth.profiles.add("main", "example:work", {
    type: "api_key",
    provider: "example",
    key: "not-a-key",
  });
  const { code } = await api.channel.pairing.upsertPairingRequest({ ...chat, id: "ada" });
  await runtime.channels.pairing.approve({ ...chat, code });
  await api.channel.pairing.upsertPairingRequest({ ...chat, id: "stranger" });

  await runtime.gateway.start();
  const deviceKey = generateKeyPairSync("ed25519").privateKey;
  const url = `ws://127.0.0.1:${runtime.gateway.port()}`;
  await (await connectGateway({ url, auth: { token }, client: { id: "cli" }, deviceKey, clock })).close();

  await queue.enqueue("delayed", { id: "delayed" }, { laneKey: "later", notBefore: clock.now() + 3_600_000 });
  await writeConversations(runtime);
  await writeJobs(runtime.cron.scheduler, clock);
}

/** Writes a compacted session, and a transcript with an image and a dead letter. */
async function writeConversations({ agent, transcripts }) {
  for (const prompt of ["First", "Second", "Third"]) await agent.run({ sessionKey: compactedSessionKey, prompt });
  assert.partialDeepStrictEqual(await agent.compactSession({ sessionKey: compactedSessionKey }), { compacted: true });

  const content = [{ type: "image", mimeType: "image/png", data: Buffer.from("pixels").toString("base64") }];
  await transcripts.appendSessionTranscriptMessageByIdentity({
    ...photoTranscript,
    message: { role: "user", content },
  });
  const deadLetter = await transcripts.pendingTurns.open(null);
  await deadLetter.save({ undelivered: "a reply" }, { failed: true, transcript: photoTranscript });
  await deadLetter.release();
}

/** Writes a recurring job that has run once, and a one-shot job that is not due. */
async function writeJobs(scheduler, clock) {
  const { id } = await scheduler.add({
    name: "report",
    schedule: { kind: "cron", expr: "0 9 * * MON", tz: "Europe/Paris" },
    payload: { kind: "agentTurn", message: "Summarize the week" },
    delivery: { mode: "none" },
  });
  await scheduler.add({
    name: "tea",
    schedule: { kind: "at", at: new Date(clock.now() + 1_200_000).toJSON() },
    payload: { kind: "systemEvent", text: "The tea is ready" },
  });
  await scheduler.requestRun(id);
  scheduler.start();
  await scheduler.waitUntilIdle();
}

export async function readContents({ runtime, api, keyed, blobs, queue, flows }) {
  const { transcripts } = runtime;
  const session = api.agent.session.getSessionEntry({ sessionKey });
  const blob = await blobs.lookup("bytes");
  const archives = await transcripts.listArchives({ agentId: "main" });
  // Format 1 has no such session.
  const compactedSession = api.agent.session.getSessionEntry({ sessionKey: compactedSessionKey });
  const contents = {
    keyed: await keyed.entries(),
    blob: { ...blob, bytes: Buffer.from(blob.bytes).toString("hex") },
    pending: await queue.listPending(),
    claims: await queue.listClaims(),
    failed: await queue.listFailed(),
    completed: await queue.enqueue("done", null),
    session,
    events: await transcripts.readSessionTranscriptEvents({ sessionKey, sessionId: session.sessionId }),
    beforeReset: await transcripts.readSessionTranscriptEvents({
      sessionKey,
      sessionId: await keyed.lookup("earlier session"),
    }),
    archives,
    archived: await Promise.all(archives.map((archive) => Array.fromAsync(transcripts.exportArchive(archive)))),
    pendingTurns: await transcripts.pendingTurns.list(),
    flows: flows.list(),
    tasks: api.tasks.runs.bindSession({ sessionKey }).list(),
    credential: await api.modelAuth.resolveApiKeyForProvider({ provider: "example" }),
    allowed: await api.channel.pairing.readAllowFromStore(chat),
    strangers: await runtime.channels.pairing.list(chat),
    devices: (await runtime.gateway.call("device.pair.list", {})).paired,
    compactedSession,
    compactedEvents:
      compactedSession &&
      (await transcripts.readSessionTranscriptEvents({
        sessionKey: compactedSessionKey,
        sessionId: compactedSession.sessionId,
      })),
    photoEvents: await transcripts.readSessionTranscriptEvents(photoTranscript),
    photoOutlines: (await transcripts.readActiveEvents({ ...photoTranscript, limit: 1, prefersOutline: true })).events,
    deadLetters: await transcripts.pendingTurns.listFailed(),
    jobs: await runtime.cron.scheduler.list({ includeDisabled: true }),
    jobRuns: (await runtime.cron.scheduler.listRuns()).entries,
    usage: await runtime.usage.list(),
  };
  return JSON.parse(JSON.stringify(contents));
}
