import { linkSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { openSdk } from "./sdk.ts";

const createRequest = (body, fields) => Object.assign(Readable.from([body]), { headers: {}, ...fields });

test.each([
  [{ allowFrom: ["ada"] }, "ADA", true, true],
  [{ allowFrom: ["ada"] }, "bob", false, false],
  [{ allowFrom: ["ada"] }, undefined, false, false],
  [{ allowFrom: ["ada"], explicit: ["bob"] }, "ada", false, false],
  [{}, "bob", true, false],
])("with the approvers %j, %s may send /approve: %s", (inputs, senderId, authorized, isListed) => {
  const { approvalAuth, isAuthorizedSender } = openSdk().sdk.createChannelApprovalAuth({
    resolveInputs: () => inputs,
    normalizeApprover: (id) => id.toLowerCase(),
  });
  expect(approvalAuth.authorizeActorAction({ senderId })).toEqual({ authorized });
  expect(isAuthorizedSender({ senderId })).toBe(isListed);
});

test("each approval capability retains the channel's approver check", () => {
  const { sdk } = openSdk();
  const isAda = ({ senderId }) => senderId === "ada";
  const restricted = sdk.createApproverRestrictedNativeApprovalCapability({ isExecAuthorizedSender: isAda });
  for (const { authorizeActorAction } of [
    restricted,
    sdk.createApproverRestrictedNativeApprovalCapability({
      isExecAuthorizedSender: () => true,
      isPluginAuthorizedSender: isAda,
    }),
    sdk.createResolvedApproverActionAuthAdapter({ resolveApprovers: () => ["ada"] }),
    sdk.createApproverRestrictedNativeApprovalAdapter({ isExecAuthorizedSender: isAda }).auth,
    sdk.splitChannelApprovalCapability(restricted).auth,
    sdk.createApproverRestrictedNativeApprovalCapabilityFromForwardingRoutes(restricted).capability,
  ]) {
    expect(authorizeActorAction({ senderId: "ada" })).toEqual({ authorized: true });
    expect(authorizeActorAction({ senderId: "bob" })).toEqual({ authorized: false });
  }
});

test.each([
  ["group", { groupPolicy: "open", command: { allowTextCommands: true } }],
  ["direct", { dmPolicy: "pairing", event: { authMode: "origin-subject" } }],
  [
    "direct",
    {
      allowFrom: ["ada"],
      command: { allowTextCommands: true, useAccessGroups: false, modeWhenAccessGroupsOff: "deny" },
    },
  ],
])("a %s message with %j is dropped", async (kind, params) => {
  const access = await openSdk().sdk.resolveStableChannelMessageIngress({
    subject: { stableId: "ada" },
    conversation: { kind },
    ...params,
  });
  expect(access.ingress.admission).toBe("drop");
});

const proxied = { remoteAddr: "10.0.0.5", trustedProxies: ["10.0.0.5"] };
const spoofed = { remoteAddr: "192.0.2.1", forwardedFor: "192.0.2.2" };
const tree = { scopes: { room: { tools: { deny: ["pay"] }, toolsBySender: { "*": {} } } } };

test.each([
  ["resolveClientIp", [{ ...spoofed, trustedProxies: ["10.0.0.5/"] }], "192.0.2.1"],
  ["resolveClientIp", [{ ...spoofed, trustedProxies: ["10.0.0.5/40"] }], "192.0.2.1"],
  ["resolveClientIp", [{ remoteAddr: "::ffff:192.0.2.1" }], "192.0.2.1"],
  ["resolveClientIp", [{ ...proxied, forwardedFor: "192.0.2.1:443, 127.0.0.1" }], "192.0.2.1"],
  ["resolveClientIp", [{ ...proxied, forwardedFor: "[2001:DB8::1]:443" }], "2001:db8::1"],
  ["isPrivateOrLoopbackHost", ["chat.internal"], false],
  ["isPrivateOrLoopbackHost", ["203.0.113.5"], false],
  ["isPrivateOrLoopbackHost", ["[fd00::1]"], true],
  ["isPrivateIpAddress", ["chat.local"], false],
  ["isPrivateIpAddress", ["192.168.0.1"], true],
  ["isBlockedHostnameOrIp", ["localhost.localdomain"], true],
  ["isBlockedHostnameOrIp", ["999.1.1.1"], true],
  ["isBlockedHostnameOrIp", ["a..example"], true],
  ["isBlockedHostnameOrIp", ["a.example"], false],
  ["canonicalizeWebhookRouteKey", ["//Line/x/../%48ook/?a=1"], "/line/hook"],
  ["parseMediaContentLength", ["5, 5"], 5],
  ["filterChannelInboundQuoteContext", ["allowlist_quote", { body: "unchecked" }], undefined],
  ["filterChannelInboundQuoteContext", ["allowlist_quote", { senderAllowed: false }], { senderAllowed: false }],
  ["resolveScopeToolsPolicy", [{ tree, path: ["room"], senderPolicyMode: "never" }], { deny: ["pay"] }],
  ["resolveSendPolicy", [{ cfg: {}, entry: { sendPolicy: "deny" } }], "deny"],
  ["resolveListedDefaultAccountId", [{ accountIds: ["a", "b"], ambiguousFallbackAccountId: "default" }], "default"],
  ["resolveUserPath", [" "], ""],
  ["isPathStrictlyInside", ["/", "/a"], true],
  ["resolveExpiresAtMsFromDurationSeconds", [1, { nowMs: 0, bufferMs: 5000, minRemainingMs: 30 }], 30],
  ["shouldAckReaction", [{ isMentionableGroup: true, canDetectMention: true, effectiveWasMentioned: true }], true],
])("%s(%j) returns %j", (name, args, expected) => {
  expect(openSdk().sdk[name](...args)).toEqual(expected);
});

test("a route has the configured groupScope", () => {
  const route = openSdk().sdk.resolveAgentRoute({ cfg: { session: { groupScope: "main" } }, channel: "chat" });
  expect(route.groupScope).toBe("main");
});

test("a malformed content-length is an error, not an unknown length", () => {
  expect(() => openSdk().sdk.parseMediaContentLength("5, 6")).toThrow("content-length");
});

test("a private name does not permit clear text without the opt-in", async () => {
  const assertion = openSdk().sdk.assertHttpUrlTargetsPrivateNetwork("http://chat.internal");
  await expect(assertion).rejects.toMatchObject({ code: "URL_NOT_PRIVATE" });
});

test.each([undefined, Number.NaN])("a limit of %s selects the default limit", async (limit) => {
  const { sdk } = openSdk();
  const reading = sdk.readRequestBodyWithLimit(createRequest("x".repeat(1024 * 1024 + 1)), { maxBytes: limit });
  await expect(reading).rejects.toMatchObject({ code: "PAYLOAD_TOO_LARGE" });
  const limiter = sdk.createFixedWindowRateLimiter({ windowMs: limit, maxRequests: limit, maxTrackedKeys: limit });
  expect(Array.from({ length: 130 }, () => limiter.isRateLimited("key", 0)).indexOf(true)).toBe(120);
});

test("a webhook path matches in its canonical form, and a rejection has the caller's status", async () => {
  const { sdk } = openSdk();
  const res = { end: vi.fn() };
  await sdk.withResolvedWebhookRequestPipeline({
    req: createRequest("", { url: "/Line/%68ook" }),
    res,
    targetsByPath: new Map([["/line/hook", [{}]]]),
    handle: ({ targets }) =>
      sdk.resolveWebhookTargetWithAuthOrReject({ targets, res, isMatch: () => false, unauthorizedStatusCode: 403 }),
  });
  expect(res.statusCode).toBe(403);
});

test("a pairing challenge sends the channel's own text, and the controller removes an approval", async () => {
  const { sdk, core } = openSdk();
  const removeAllowFromStoreEntry = vi.fn();
  const pairing = { ...core.channel.pairing, removeAllowFromStoreEntry };
  const controller = sdk.createChannelPairingController({ core: { channel: { pairing } }, channel: "chat" });
  const sendPairingReply = vi.fn();
  const buildReplyText = ({ code }) => `Code ${code}`;
  const { code } = await controller.issueChallenge({ senderId: "ada", sendPairingReply, buildReplyText });
  expect(sendPairingReply).toHaveBeenCalledWith(`Code ${code}`);
  controller.removeAllowFromStoreEntry("ada");
  expect(removeAllowFromStoreEntry).toHaveBeenCalledWith({ channel: "chat", accountId: "default", entry: "ada" });
});

test("tryReadSecretFileSync reports a status if it is given the config path", () => {
  const { sdk, warnings } = openSdk();
  const path = join(createTempDirectory(), "token");
  const readToken = (options) => sdk.tryReadSecretFileSync(path, "token", options, { configPath: "tokenFile" });
  const unavailable = { status: "configured_unavailable", diagnostic: { path: "tokenFile" } };
  const report = vi.fn();
  expect(readToken()).toMatchObject(unavailable);
  sdk.tryReadSecretFileSync(path, "token", { credentialDiagnostic: { configPath: "tokenFile", report } });
  expect(report).toHaveBeenCalledOnce();
  expect(warnings).toEqual([expect.stringContaining("missing or empty")]);

  writeFileSync(path, "secret\n");
  expect(readToken()).toEqual({ status: "available", value: "secret" });
  linkSync(path, `${path}.link`);
  expect(readToken()).toMatchObject(unavailable);
  expect(readToken({ rejectHardlinks: false }).value).toBe("secret");
});

test("a confined write does not follow a symbolic link out of its root", async () => {
  const { sdk } = openSdk();
  const rootDir = createTempDirectory();
  symlinkSync(createTempDirectory(), join(rootDir, "link"));
  expect(() => sdk.privateFileStoreSync(rootDir).writeText("link/file", "")).toThrow("symbolic link");
  const writing = sdk.writeExternalFileWithinRoot({
    rootDir,
    path: "link/file",
    write: async (path) => writeFileSync(path, ""),
  });
  await expect(writing).rejects.toThrow("symbolic link");
});

test("an allowed hostname is pinned to its addresses, unless one is link-local", async () => {
  const pinHostname = (address) =>
    openSdk().sdk.resolvePinnedHostnameWithPolicy("chat.example", {
      policy: { allowedHostnames: ["chat.example"] },
      lookupFn: async () => [{ address, family: 4 }],
    });
  const { lookup } = await pinHostname("10.0.0.1");
  expect(await promisify(lookup)("chat.example", {})).toBe("10.0.0.1");
  await expect(pinHostname("169.254.0.1")).rejects.toMatchObject({ code: "URL_BLOCKED" });
});

test.each([
  [{ command: { kind: "text-slash", authorized: false }, access: { commands: { authorized: true } } }, false, "text"],
  [{ commandTurn: { kind: "native", authorized: true } }, true, "native"],
  [{ command: { kind: "normal", authorized: true } }, false, undefined],
])("a context built with %j has CommandAuthorized %s", (params, isAuthorized, source) => {
  const parts = { sender: {}, conversation: {}, route: {}, reply: {}, message: { rawBody: "/new" } };
  const context = openSdk().sdk.buildChannelInboundEventContext({ ...parts, ...params });
  expect(context.CommandAuthorized).toBe(isAuthorized);
  expect(context.CommandSource).toBe(source);
});
