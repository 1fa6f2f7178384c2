import { expect, test } from "vitest";
import { openSdk } from "./sdk.ts";

const resolveIngress = (kind, params) =>
  openSdk().sdk.resolveStableChannelMessageIngress({
    identity: { normalize: (id) => id.toLowerCase().replace(/^x:/, "") },
    subject: { stableId: "Ada" },
    conversation: { kind },
    ...params,
  });
const withPairedSenders = (...ids) => ({ readStoreAllowFrom: async () => ids });
const fallback = { policy: { groupAllowFromFallbackToAllowFrom: true } };

test.each([
  ["block", "direct", { dmPolicy: "disabled", allowFrom: ["*"] }],
  ["block", "direct", { dmPolicy: "typo", allowFrom: ["*"] }],
  ["block", "direct", { dmPolicy: "open", allowFrom: [] }],
  ["allow", "direct", { dmPolicy: "open", allowFrom: ["*"] }],
  ["allow", "direct", { dmPolicy: "allowlist", allowFrom: [" X:ADA "] }],
  ["block", "direct", { dmPolicy: "allowlist", ...withPairedSenders("ada") }],
  ["block", "direct", { dmPolicy: "allowlist", allowFrom: ["x:"], subject: { stableId: "x:" } }],
  ["allow", "direct", { dmPolicy: "pairing", ...withPairedSenders("ada") }],
  ["pairing", "direct", { dmPolicy: "pairing", ...withPairedSenders("*") }],
  ["block", "direct", { dmPolicy: "pairing", event: { mayPair: false } }],
  ["allow", "group", { groupPolicy: "open" }],
  ["block", "group", { groupPolicy: "disabled", groupAllowFrom: ["*"] }],
  ["allow", "group", { allowFrom: ["ada"] }],
  ["block", "group", { allowFrom: ["ada"], policy: { groupAllowFromFallbackToAllowFrom: false } }],
  ["allow", "group", { allowFrom: ["ada"], ...fallback }],
  ["block", "group", { allowFrom: ["ada"], groupAllowFrom: ["bob"], ...fallback }],
  ["block", "group", { dmPolicy: "pairing", ...withPairedSenders("ada"), ...fallback }],
  ["block", "group", { groupAllowFrom: ["ada"], route: { senderPolicy: "replace", senderAllowFrom: ["bob"] } }],
])("decides %s in a %s chat with %j", async (decision, kind, params) => {
  expect((await resolveIngress(kind, params)).senderAccess).toMatchObject({ decision, allowed: decision === "allow" });
});

test("an undefined policy field does not override the resolver's setting", async () => {
  const resolver = openSdk().sdk.createChannelIngressResolver({
    channelId: "irc",
    identity: {},
    groupAllowFromFallbackToAllowFrom: false,
  });
  const { senderAccess } = await resolver.message({
    subject: { stableId: "ada" },
    conversation: { kind: "group" },
    groupPolicy: "allowlist",
    allowFrom: ["ada"],
    policy: { groupAllowFromFallbackToAllowFrom: undefined },
  });
  expect(senderAccess.reasonCode).toBe("group_policy_empty_allowlist");
});

test("blocks on the first denying route", async () => {
  const route = [
    { enabled: false, precedence: 2, blockReason: "late" },
    { allowed: false, precedence: 1, blockReason: "early" },
  ];
  expect(await resolveIngress("group", { groupPolicy: "open", route })).toMatchObject({
    routeAccess: { allowed: false, reason: "early" },
    ingress: { reasonCode: "route_blocked" },
    senderAccess: { allowed: false },
  });
});

test("in an open group, authorizes commands only for allowlisted senders, and skips a message without a mention", async () => {
  const params = {
    groupPolicy: "open",
    command: { allowTextCommands: true, hasControlCommand: true },
    mentionFacts: { canDetectMention: true, wasMentioned: false },
    policy: { activation: { requireMention: true, allowTextCommands: true } },
  };
  expect(await resolveIngress("group", params)).toMatchObject({
    commandAccess: { authorized: false, shouldBlockControlCommand: true },
    activationAccess: { shouldSkip: true },
  });
  expect(await resolveIngress("group", { ...params, allowFrom: ["ada"] })).toMatchObject({
    commandAccess: { authorized: true },
    activationAccess: { shouldSkip: false },
  });
});

test("resolves group policies and room entries", () => {
  const { sdk } = openSdk();
  expect(
    [true, false].map((providerConfigPresent) => sdk.resolveOpenProviderRuntimeGroupPolicy({ providerConfigPresent })),
  ).toEqual([
    { groupPolicy: "open", providerMissingFallbackApplied: false },
    { groupPolicy: "allowlist", providerMissingFallbackApplied: true },
  ]);
  const matchEntry = (key) =>
    sdk.resolveChannelEntryMatchWithFallback({
      entries: { "#My Room": 1, "*": 2 },
      keys: [key],
      wildcardKey: "*",
      normalizeKey: sdk.normalizeChannelSlug,
    });
  expect(["my-room", "constructor", "雪"].map(matchEntry)).toMatchObject([
    { entry: 1, matchSource: "direct" },
    { entry: 2 },
    { entry: 2, matchSource: "wildcard" },
  ]);
});

test("sends an unpaired sender one pairing code, and allowlists the sender on approval", async () => {
  const { sdk, core, runtime } = openSdk();
  const controller = sdk.createChannelPairingController({ core, channel: "chat" });
  const replies = [];
  const issueChallenge = () =>
    controller.issueChallenge({
      senderId: "ada",
      senderIdLine: "You are ada",
      sendPairingReply: (text) => replies.push(text),
    });
  const { code } = await issueChallenge();
  expect(await issueChallenge()).toEqual({ created: false });
  expect(replies).toEqual([expect.stringContaining(code)]);
  await runtime.channels.pairing.approve({ channel: "chat", code });
  expect(await controller.readAllowFromStore()).toEqual(["ada"]);
});

test("a resolver matches aliases by kind, and a mutable name only by opt-in", async () => {
  const { sdk } = openSdk();
  const identity = sdk.defineStableChannelIngressIdentity({
    normalizeEntry: (entry) => (entry.includes("!") ? entry : null),
    aliases: [{ key: "nick", kind: "nick", dangerous: true }],
    isWildcardEntry: (entry) => entry === "all",
  });
  const resolver = sdk.createChannelIngressResolver({ identity, ...withPairedSenders("all") });
  const subject = { stableId: "ada!host", aliases: { nick: "ada" } };
  const resolveAdmission = async (kind, params, method = "message") =>
    (await resolver[method]({ subject, conversation: { kind }, ...params })).ingress.admission;
  const open = { groupPolicy: "open" };
  const byName = { policy: { mutableIdentifierMatching: "enabled" } };
  const unmentioned = {
    mentionFacts: { canDetectMention: true, wasMentioned: false },
    policy: { activation: { requireMention: true } },
  };

  expect(await resolveAdmission("direct", { allowFrom: ["ada!host"] })).toBe("dispatch");
  expect(await resolveAdmission("direct", { allowFrom: ["all"] })).toBe("dispatch");
  expect(await resolveAdmission("direct", { allowFrom: ["ada"] })).toBe("pairing-required");
  expect(await resolveAdmission("direct", { allowFrom: ["ada"], ...byName })).toBe("dispatch");
  expect(await resolveAdmission("direct", {}, "event")).toBe("drop");
  expect(await resolveAdmission("group", { groupAllowFrom: ["all"] })).toBe("drop");
  expect(await resolveAdmission("group", { ...open, ...unmentioned })).toBe("skip");
  expect(await resolveAdmission("group", { ...open, command: { hasControlCommand: true } })).toBe("drop");
  expect(await resolveAdmission("group", { ...open, route: { senderPolicy: "deny-when-empty" } })).toBe("drop");
});

test("allows paired senders with useDefaultPairingStore, per account", async () => {
  const { sdk, runtime } = openSdk();
  const { code } = await sdk.upsertChannelPairingRequest({ channel: "chat", accountId: "work", id: "ada" });
  await runtime.channels.pairing.approve({ channel: "chat", code });
  const decisions = ["work", "home"].map(async (accountId) => {
    const resolver = sdk.createChannelIngressResolver({ channelId: "chat", accountId, useDefaultPairingStore: true });
    return (await resolver.message({ subject: { stableId: "ada" }, conversation: { kind: "direct" } })).ingress
      .decision;
  });
  expect(await Promise.all(decisions)).toEqual(["allow", "pairing"]);
});

const withAccessGroup = (members) => ({ accessGroups: { ops: { type: "message.senders", members } } });

test.each([
  [true, withAccessGroup({ chat: ["x:ada"] })],
  [true, { cfg: withAccessGroup({ "*": ["ada"] }) }],
  [false, withAccessGroup({ sms: ["ada"] })],
  [false, { accessGroups: { ops: { type: "discord.channelAudience", members: { chat: ["ada"] } } } }],
  [false, { subject: { stableId: "accessGroup:ops" } }],
  [
    false,
    {
      ...withAccessGroup({ chat: ["ada"] }),
      dmPolicy: "pairing",
      allowFrom: [],
      ...withPairedSenders("accessGroup:ops"),
    },
  ],
])("finds a sender in an access group (%s) with %j", async (allowed, params) => {
  const listed = { channelId: "chat", dmPolicy: "allowlist", allowFrom: ["accessGroup:ops"] };
  expect((await resolveIngress("direct", { ...listed, ...params })).senderAccess.allowed).toBe(allowed);
});

test.each([
  ["group", { groupOwnerAllowFrom: "none" }],
  ["direct", { commandOwnerAllowFrom: ["bob"] }],
])("authorizes no command in a %s chat for an allowlisted sender with %j", async (kind, command) => {
  const { senderAccess, commandAccess } = await resolveIngress(kind, {
    groupPolicy: "open",
    allowFrom: ["ada"],
    command,
  });
  expect(senderAccess.allowed).toBe(true);
  expect(commandAccess.authorized).toBe(false);
});

const nickname = { identity: { aliases: [{ key: "nick", kind: "name", dangerous: true }] } };
const impostor = { ...nickname, subject: { stableId: "eve", aliases: { nick: "ada" } }, allowFrom: ["ada"] };
const staff = { allowFrom: ["accessGroup:staff"], accessGroups: { staff: { type: "chat.role" } } };

test.each([
  ["drop", "a mutable identifier", impostor],
  ["dispatch", "an enabled mutable identifier", { ...impostor, policy: { mutableIdentifierMatching: "enabled" } }],
  ["drop", "an identifier below the minimum", { policy: { minIdentifierAuthentication: "verified" } }],
  ["drop", "an unknown minimum", { policy: { minIdentifierAuthentication: "typo" } }],
  ["drop", "an unverified subject", { subject: { stableId: "ada", authentication: {} } }],
  ["dispatch", "a group member", { ...staff, resolveAccessGroupMembership: () => true }],
  ["drop", "a failed membership lookup", { ...staff, resolveAccessGroupMembership: () => Promise.reject(new Error()) }],
  ["drop", "a known non-member", { ...staff, accessGroupMembership: [{ groupName: "staff", kind: "not-matched" }] }],
  ["drop", "an origin-subject event", { event: { authMode: "origin-subject" } }],
  ["drop", "a command event of another sender", { allowFrom: ["bob"], event: { authMode: "command" } }],
  ["dispatch", "an event without authorization", { allowFrom: ["bob"], event: { authMode: "none" } }],
  ["drop", "an event on a blocked route", { route: { allowed: false }, event: { authMode: "route-only" } }],
])("channel.inbound.ingress returns %s for %s", async (expected, _, params) => {
  const { ingress } = await openSdk().core.channel.inbound.ingress.resolve({
    channelId: "chat",
    subject: { stableId: "ada" },
    conversation: { kind: "direct" },
    dmPolicy: "allowlist",
    allowFrom: ["ada"],
    ...params,
  });
  expect(ingress.admission).toBe(expected);
});
