// Passes a runtime input just past each documented limit, and prints each error. Its caller limits the heap.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRuntime } from "@oc/runtime";

const KIB = 2 ** 10;
const MIB = 2 ** 20;
const [stateDir] = process.argv.slice(2);
const runtime = createRuntime({ stateDir, env: {} });
const { state, tasks, agent, channel, media } = runtime.forPlugin({ id: "limits" });

const createOversizeText = (bytes) => "x".repeat(bytes + 1);
const createNestedObject = (levels) => JSON.parse(`${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`);
const keyed = state.openKeyedStore({ namespace: "n", maxEntries: 5 });
const blobLimits = { namespace: "n", maxEntries: 5, maxBytesPerEntry: 100 * MIB, maxBytesPerNamespace: 512 * MIB };
const queue = state.openChannelIngressQueue();
const id = { sessionKey: "agent:main:main", sessionId: "s" };
const appendMessage = (message, overrides?) =>
  runtime.transcripts.appendSessionTranscriptMessageByIdentity({
    ...id,
    message: { role: "user", ...message },
    ...overrides,
  });
const upsertSession = (entry, sessionKey = id.sessionKey) =>
  agent.session.upsertSessionEntry({ sessionKey, entry: { sessionId: "s", updatedAt: 1, ...entry } });
const lease = { namespace: "n", key: "k", database: { scope: "shared" }, leaseMs: 1000, waitMs: 0 };
const requestPairing = (overrides) =>
  channel.pairing.upsertPairingRequest({ channel: "chat", accountId: "default", id: "a", ...overrides });

function readConfig(text) {
  const configPath = join(stateDir, "other.json");
  writeFileSync(configPath, text);
  return createRuntime({ stateDir, configPath, env: {} }).config.current();
}

const attempts = {
  "keyed key": () => keyed.register(createOversizeText(512), 1),
  "keyed value": () => keyed.register("k", createOversizeText(64 * KIB - 2)),
  "keyed depth": () => keyed.register("k", createNestedObject(66)),
  "blob size": () => state.openBlobStore(blobLimits).register("k", new Uint8Array(100 * MIB + 1), {}),
  "blob store size": () => state.openBlobStore({ ...blobLimits, maxBytesPerNamespace: 512 * MIB + 1 }),
  "lease length": () => state.withLease({ ...lease, leaseMs: 2_147_000_001 }, () => {}),
  "ingress payload": () => queue.enqueue("e", createOversizeText(16 * MIB - 2)),
  "ingress metadata": () => queue.enqueue("e", 1, { metadata: createOversizeText(16 * MIB - 2) }),
  "ingress id": () => queue.enqueue(createOversizeText(KIB), 1),
  "ingress lane": () => queue.enqueue("e", 1, { laneKey: createOversizeText(KIB) }),
  "ingress account": () => state.openChannelIngressQueue({ accountId: createOversizeText(256) }),
  "transcript event": () => appendMessage({ content: createOversizeText(128 * MIB) }),
  "transcript id": () => appendMessage({ content: "a" }, { sessionId: createOversizeText(KIB) }),
  "idempotency key": () => appendMessage({ content: "a", idempotencyKey: createOversizeText(KIB) }),
  "pending turn": () => runtime.transcripts.pendingTurns.open(createOversizeText(MIB - 2)),
  "session entry": () => upsertSession({ note: createOversizeText(16 * MIB) }),
  "session key": () => upsertSession({}, `agent:main:${createOversizeText(KIB - 11)}`),
  "flow record": () =>
    tasks.async.managedFlows.bindSession(id).createManaged({ controllerId: "c", goal: createOversizeText(16 * MIB) }),
  "flow session key": () => tasks.managedFlows.bindSession({ sessionKey: createOversizeText(512) }),
  "pairing id": () => requestPairing({ id: createOversizeText(512) }),
  "pairing meta": () => requestPairing({ meta: { note: createOversizeText(64 * KIB) } }),
  "saved media": () => channel.media.saveMediaBuffer(Buffer.alloc(5 * MIB + 1)),
  "local media": () => {
    writeFileSync(join(stateDir, "large.bin"), Buffer.alloc(100 * MIB + 1));
    return media.loadWebMedia(join(stateDir, "large.bin"), { localRoots: [stateDir] });
  },
  "config size": () => readConfig(`{}${" ".repeat(16 * MIB - 1)}`),
  "config depth": () => readConfig(JSON.stringify(createNestedObject(66))),
  "config depth, far past": () => readConfig("[".repeat(8 * MIB)),
};

const outcomes = [];
for (const [limit, attempt] of Object.entries(attempts)) {
  const before = process.cpuUsage();
  const { code, message } = await Promise.try(attempt).then(
    () => ({ message: "accepted" }),
    (error) => error,
  );
  const { user, system } = process.cpuUsage(before);
  outcomes.push({ limit, code, message: message.slice(0, 2000), cpuMs: Math.round((user + system) / 1000) });
}
const stored = [
  await keyed.entries(),
  await queue.listPending(),
  await runtime.transcripts.readSessionTranscriptEvents(id),
];
console.log(
  JSON.stringify({ outcomes, stored: stored.flat(), peakMib: Math.round(process.resourceUsage().maxRSS / KIB) }),
);
await runtime.close();
