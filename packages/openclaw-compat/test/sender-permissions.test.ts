// The SDK helpers with which a channel decides who may do what. Each case fails if one check is removed.
import { expect, test, vi } from "vitest";
import { openSdk } from "./sdk.ts";

const isSenderAllowed = (senderId, allowFrom) => allowFrom.includes(senderId);
const normalizeEntry = (entry) => entry;
const withChannel = (chat, defaults = {}) => ({ cfg: { channels: { chat, defaults } }, channel: "chat" });

test.each([
  [
    "resolveNestedAllowlistDecision",
    { outerConfigured: true, outerMatched: true, innerConfigured: true, innerMatched: false },
    false,
  ],
  ["resolveAllowlistMatchByCandidates", { allowList: ["ada"], candidates: [{ value: "eve" }] }, { allowed: false }],
  ["resolvePinnedMainDmOwnerFromAllowlist", { dmScope: "main", allowFrom: ["*"], normalizeEntry }, null],
  ["resolveDirectDmAuthorizationOutcome", { dmPolicy: "disabled", senderAllowedForCommands: true }, "disabled"],
  ["resolveDirectDmAuthorizationOutcome", { dmPolicy: "pairing", senderAllowedForCommands: false }, "unauthorized"],
  ["resolveApprovalApprovers", { explicit: ["ada"], allowFrom: ["bob"], normalizeApprover: String }, ["ada"]],
  [
    "canonicalizeAllowlistWithResolvedIds",
    { existing: ["ada"], resolvedMap: new Map([["ada", { resolved: false, id: "7" }]]) },
    ["ada"],
  ],
  [
    "resolveAllowlistProviderRuntimeGroupPolicy",
    { providerConfigPresent: true },
    { groupPolicy: "allowlist", providerMissingFallbackApplied: false },
  ],
  ["shouldIncludeSupplementalContext", { mode: "allowlist", kind: "quote", senderAllowed: false }, false],
  [
    "filterSupplementalContextItems",
    { mode: "allowlist", kind: "history", items: ["ada", "eve"], isSenderAllowed: (id) => id === "ada" },
    { items: ["ada"], omitted: 1 },
  ],
  [
    "resolveInboundSupplementalSenderAllowed",
    { isGroup: true, groupPolicy: "allowlist", allowFrom: [], isSenderAllowed: () => false },
    false,
  ],
  ["resolveChannelContextVisibilityMode", withChannel({ contextVisibility: "allowlist" }), "allowlist"],
  ["resolveChannelContextVisibilityMode", withChannel({}, { contextVisibility: "allowlist" }), "allowlist"],
  ["resolveScopeRequireMention", { tree: { scopes: { room: {} } }, path: ["room"] }, true],
  [
    "resolveScopeRequireMention",
    { tree: { scopes: { room: { requireMention: true } } }, path: ["room"], configuredScopeDefaultsToNoMention: true },
    true,
  ],
  [
    "resolveChannelImplicitMentions",
    withChannel({ implicitMentions: { replyToBot: false } }, { implicitMentions: { quotedBot: false } }),
    { replyToBot: false, quotedBot: false, threadParticipation: true },
  ],
  [
    "classifyChannelInboundEvent",
    { conversation: { kind: "group" }, unmentionedGroupPolicy: "room_event" },
    "room_event",
  ],
  [
    "resolveChannelMessageSourceReplyDeliveryMode",
    { cfg: { messages: { visibleReplies: "message_tool" } }, ctx: {} },
    "message_tool_only",
  ],
  ["resolveSendPolicy", { cfg: { session: { sendPolicy: { default: "deny" } } } }, "deny"],
  ["resolveDangerousNameMatchingEnabled", { accountConfig: {} }, false],
  [
    "mergeAccountConfig",
    { channelConfig: { allowFrom: ["ada"] }, accountConfig: { allowFrom: ["*"] }, preserveRootAllowFrom: true },
    { allowFrom: ["ada"] },
  ],
  [
    "canResolveEnvSecretRefInReadOnlyPath",
    { cfg: { secrets: { providers: { vars: { source: "env", allowlist: ["A"] } } } }, provider: "vars", id: "B" },
    false,
  ],
])("%s(%j) returns %j", (name, params, expected) => {
  expect(openSdk().sdk[name](params)).toEqual(expected);
});

test.each([
  ["a listed sender", { configuredAllowFrom: ["ada"] }, true],
  ["a paired sender", { dmPolicy: "pairing" }, true],
  ["a paired sender under the allowlist policy", {}, false],
  ["an unlisted sender", { configuredAllowFrom: ["bob"] }, false],
  ["any sender if the list is empty", { isSenderAllowed: () => true }, false],
  [
    "a sender whom the group's list omits",
    { isGroup: true, configuredAllowFrom: ["ada"], configuredGroupAllowFrom: ["bob"] },
    false,
  ],
])("resolveSenderCommandAuthorizationWithRuntime decides on %s", async (_, params, expected) => {
  const { commandAuthorized } = await openSdk().sdk.resolveSenderCommandAuthorizationWithRuntime({
    senderId: "ada",
    dmPolicy: "allowlist",
    configuredAllowFrom: [],
    readAllowFromStore: async () => ["ada"],
    isSenderAllowed,
    ...params,
  });
  expect(commandAuthorized).toBe(expected);
});

test("an action is denied if the channel or the account disables it, and in a union if every account does", () => {
  const { sdk } = openSdk();
  const isAllowed = sdk.createAccountActionGate({ baseActions: { ban: false }, accountActions: { kick: false } });
  expect(["ban", "kick", "react"].filter((action) => isAllowed(action))).toEqual(["react"]);
  const isAllowedByAny = sdk.createUnionActionGate([{ ban: false, kick: false }, { ban: false }], sdk.createActionGate);
  expect(["ban", "kick"].filter((action) => isAllowedByAny(action))).toEqual(["kick"]);
});

test("an unresolved name adds no id to an allowlist", () => {
  const { additions } = openSdk().sdk.buildAllowlistResolutionSummary([{ input: "ada", resolved: false, id: "7" }]);
  expect(additions).toEqual([]);
});

test("the allowlist mode omits a quote whose sender is not known to be allowed", () => {
  expect(openSdk().sdk.filterChannelInboundQuoteContext("allowlist", { body: "text" })).toBeUndefined();
});

test.each([
  [{}, ["ada"]],
  [{ dmPolicy: "allowlist" }, []],
  [{ shouldRead: false }, []],
])("readChannelIngressStoreAllowFromForDmPolicy with %j returns %j", async (params, expected) => {
  const readStore = async () => ["ada"];
  expect(await openSdk().sdk.readChannelIngressStoreAllowFromForDmPolicy({ readStore, ...params })).toEqual(expected);
});

test("a pairing controller reads only the approvals of its account", async () => {
  const { sdk, core, runtime } = openSdk();
  const { code } = await sdk.upsertChannelPairingRequest({ channel: "chat", id: "ada" });
  await runtime.channels.pairing.approve({ channel: "chat", code });
  const controller = sdk.createChannelPairingController({ core, channel: "chat", accountId: "work" });
  expect(await controller.readAllowFromStore()).toEqual([]);
});

test.each([
  ["eve", { deny: ["*"] }],
  ["ada", { deny: ["pay"] }],
])("a scope's tool policy for the sender %s is %j", (senderId, expected) => {
  const room = { tools: { deny: ["pay"] }, toolsBySender: { "id:eve": { deny: ["*"] } } };
  const policy = openSdk().sdk.resolveScopeToolsPolicy({ tree: { scopes: { room } }, path: ["room"], senderId });
  expect(policy).toEqual(expected);
});

test("a command turn is unauthorized unless its sender is authorized", () => {
  expect(openSdk().sdk.createCommandTurnContext("text", { authorized: false }).authorized).toBe(false);
});

test("commands.allowFrom overrides the channel's decision for a native command", async () => {
  const { sdk, runtime } = openSdk();
  const config = { commands: { allowFrom: { chat: ["ada"] }, ownerAllowFrom: ["ada"] } };
  const ctx = { Provider: "chat", SenderId: "eve" };
  expect(sdk.resolveCommandAuthorization({ ctx, cfg: config, commandAuthorized: true })).toMatchObject({
    senderIsOwner: false,
    isAuthorizedSender: false,
  });

  runtime.channels.commands.register({ name: "pay", description: "Pays", handler: () => ({ text: "Paid." }) });
  const { execute } = sdk.createPluginCommandRuntime().listNativeCandidates()[0].prepareDispatch();
  const context = { config, channel: "chat", isAuthorizedSender: true };
  expect(await execute({ ...context, senderId: "eve" })).toEqual({});
  expect(await execute({ ...context, senderId: "ada" })).toEqual({ text: "Paid." });
});

test("dispatchInboundDirectDm ignores the command of an unauthorized sender", async () => {
  const deliver = vi.fn();
  const message = { cfg: {}, channel: "chat", peer: { kind: "direct", id: "eve" }, rawBody: "/whoami", deliver };
  const { sdk } = openSdk();
  await sdk.dispatchInboundDirectDm(message);
  expect(deliver).not.toHaveBeenCalled();
  await sdk.dispatchInboundDirectDm({ ...message, commandAuthorized: true });
  expect(deliver).toHaveBeenCalledOnce();
});

test.each([
  [true, { allowFrom: ["ada"], sender: "ada" }],
  [false, { allowFrom: ["ada"], sender: "eve" }],
  [false, { allowFrom: ["sms:"], sender: "" }],
  [true, { allowFrom: ["7"], chatId: 7, allowConversationTargets: true }],
  [false, { allowFrom: ["7"], chatId: 8, allowConversationTargets: true }],
  [false, { allowFrom: ["7"], chatId: 7 }],
])("createAllowedChatSenderMatcher returns %s for %j", (expected, message) => {
  const isAllowed = openSdk().sdk.createAllowedChatSenderMatcher({
    normalizeSender: String,
    parseAllowTarget: (entry) =>
      Number(entry)
        ? { kind: "chat_id", chatId: Number(entry) }
        : { kind: "handle", handle: entry.replace("sms:", "") },
  });
  expect(isAllowed(message)).toBe(expected);
});

test("threadBindings.spawnSessions disables spawning", () => {
  const ref = withChannel({ threadBindings: { spawnSessions: false } });
  expect(openSdk().sdk.resolveThreadBindingSpawnPolicy(ref).spawnEnabled).toBe(false);
});

test("a named account without a credential does not fall back to the default account's", () => {
  const account = openSdk().sdk.resolveAccountWithDefaultFallback({
    accountId: "work",
    normalizeAccountId: String,
    resolvePrimary: (id) => id,
    hasCredential: (id) => id === "home",
    resolveDefaultAccountId: () => "home",
  });
  expect(account).toBe("work");
});

test("an allowlist policy requires an entry in allowFrom", () => {
  const addIssue = vi.fn();
  for (const allowFrom of [["ada"], []])
    openSdk().sdk.refineChannelDmPolicy({ value: { dmPolicy: "allowlist", allowFrom }, ctx: { addIssue } });
  expect(addIssue).toHaveBeenCalledOnce();
});
