import { join } from "node:path";
import { Readable } from "node:stream";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { openSdk } from "./sdk.ts";

const subject = { stableId: "ada" };
const normalizeEntry = (entry) => entry;

function resolveIngress(kind, params) {
  return openSdk().sdk.resolveStableChannelMessageIngress({ subject, conversation: { kind }, ...params });
}

test.each([
  [
    "a route's allowlist restricts an open group",
    { route: { senderPolicy: "replace", senderAllowFrom: ["bob"] } },
    "group_policy_not_allowlisted",
  ],
  ["a disabled route blocks an open group", { route: { enabled: false } }, "route_blocked"],
])("%s", async (_, params, reasonCode) => {
  const { senderAccess } = await resolveIngress("group", { groupPolicy: "open", ...params });
  expect(senderAccess).toMatchObject({ allowed: false, reasonCode });
});

test("a blocked sender is not authorized for commands, even if allowlisted", async () => {
  const { commandAccess } = await resolveIngress("direct", { dmPolicy: "disabled", allowFrom: ["ada"], command: {} });
  expect(commandAccess.authorized).toBe(false);
});

test("an allowlist entry does not match an identifier of another kind", async () => {
  const { senderAccess } = await resolveIngress("direct", {
    dmPolicy: "allowlist",
    allowFrom: ["7"],
    identity: { aliases: [{ key: "nick", kind: "nick", dangerous: true }] },
    subject: { stableId: "8", aliases: { nick: "7" } },
  });
  expect(senderAccess.allowed).toBe(false);
});

test("a command does not start a pairing", async () => {
  const resolver = openSdk().sdk.createChannelIngressResolver({ channelId: "chat" });
  const { ingress } = await resolver.command({ subject, conversation: { kind: "direct" } });
  expect(ingress.reasonCode).toBe("event_pairing_not_allowed");
});

test.each([
  ["resolvePinnedMainDmOwnerFromAllowlist", { dmScope: "main", allowFrom: ["a", "b"], normalizeEntry }, null],
  ["resolvePinnedMainDmOwnerFromAllowlist", { allowFrom: ["a"], normalizeEntry }, null],
  ["resolveNestedAllowlistDecision", { outerConfigured: true, outerMatched: false, innerConfigured: false }, false],
  [
    "evaluateSupplementalContextVisibility",
    { mode: "allowlist_quote", kind: "history" },
    { include: false, reason: "blocked" },
  ],
  [
    "evaluateSupplementalContextVisibility",
    { mode: "allowlist_quote", kind: "quote" },
    { include: true, reason: "quote_override" },
  ],
  ["resolveClientIp", { remoteAddr: "10.0.0.1", realIp: "192.0.2.9", trustedProxies: ["10.0.0.1"] }, undefined],
])("%s(%j) returns %j", (name, params, expected) => {
  expect(openSdk().sdk[name](params)).toEqual(expected);
});

test("an action that the config disables is not allowed", () => {
  const isAllowed = openSdk().sdk.createActionGate({ ban: false });
  expect(isAllowed("ban")).toBe(false);
  expect(isAllowed("react")).toBe(true);
});

test("an open policy requires a wildcard in allowFrom", () => {
  const addIssue = vi.fn();
  for (const allowFrom of [["*"], ["ada"]])
    openSdk().sdk.requireChannelOpenAllowFrom({ channel: "chat", policy: "open", allowFrom, ctx: { addIssue } });
  expect(addIssue).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ path: ["allowFrom"] }));
});

test("a secret file over maxBytes is rejected", () => {
  const path = join(createTempDirectory({ token: "12345" }), "token");
  expect(() => openSdk().sdk.tryReadSecretFileSync(path, "token", { maxBytes: 4 })).toThrow("at most 4 bytes");
});

test("the in-flight limit applies until a request is released", () => {
  const limiter = openSdk().sdk.createWebhookInFlightLimiter({ maxInFlightPerKey: 1 });
  expect(limiter.tryAcquire("key")).toBe(true);
  expect(limiter.tryAcquire("key")).toBe(false);
  limiter.release("key");
  expect(limiter.tryAcquire("key")).toBe(true);
});

test("a webhook request that matches no target asynchronously gets 401", async () => {
  const res = { end: vi.fn() };
  const params = { targets: [{}], res, isMatch: async () => false };
  expect(await openSdk().sdk.resolveWebhookTargetWithAuthOrReject(params)).toBeNull();
  expect(res.statusCode).toBe(401);
});

test("a body without content-length is limited to maxBytes", async () => {
  const request = Object.assign(Readable.from(["abc", "de"]), { headers: {} });
  await expect(openSdk().sdk.readRequestBodyWithLimit(request, { maxBytes: 4 })).rejects.toMatchObject({
    code: "PAYLOAD_TOO_LARGE",
  });
});

test.each([
  [
    "a deny-when-empty route without senders blocks a direct chat",
    { dmPolicy: "open", allowFrom: ["*"], route: { senderPolicy: "deny-when-empty" } },
  ],
  [
    "a command event from a sender who may not run commands is dropped",
    { dmPolicy: "allowlist", allowFrom: ["bob"], command: {}, event: { authMode: "command" } },
  ],
  [
    "an entry does not match an equally authenticated identifier of another kind",
    {
      dmPolicy: "allowlist",
      allowFrom: ["7"],
      identity: { aliases: [{ key: "phone", kind: "phone", normalizeEntry: () => undefined }] },
      subject: { stableId: "8", aliases: { phone: "7" } },
    },
  ],
  [
    "an entry that names a mutable identifier does not match, even if the sender's is verified",
    {
      dmPolicy: "allowlist",
      allowFrom: ["ada"],
      identity: { dangerous: true },
      subject: { stableId: "ada", authentication: { stableId: "verified" } },
    },
  ],
])("%s", async (_, params) => {
  expect((await resolveIngress("direct", params)).ingress.admission).toBe("drop");
});

test("a paired sender is not authorized for commands in a group", async () => {
  const params = { dmPolicy: "pairing", groupPolicy: "open", readStoreAllowFrom: async () => ["ada"], command: {} };
  expect((await resolveIngress("group", params)).commandAccess.authorized).toBe(false);
});

test("sendDurableMessageBatch sends nothing if assertDirectAdapterHandoff throws", async () => {
  const { sdk, runtime } = openSdk();
  const sendText = vi.fn();
  runtime.channels.registry.register({
    id: "chat",
    config: { listAccountIds: () => [], resolveAccount: () => ({}) },
    outbound: { sendText },
  });
  const error = new Error("The request was revoked");
  const result = await sdk.sendDurableMessageBatch({
    cfg: {},
    channel: "chat",
    to: "ada",
    payloads: [{ text: "hi" }],
    assertDirectAdapterHandoff() {
      throw error;
    },
  });
  expect(result).toEqual({ status: "failed", error });
  expect(sendText).not.toHaveBeenCalled();
});
