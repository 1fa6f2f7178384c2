import { createPairLoopGuard, resolvePairLoopGuardSettings } from "@oc/channel";
import { deepFreeze } from "@oc/core";
import { expect, test } from "vitest";
import { createTestHost } from "./create-test-host.ts";

test("reads text settings from the account, then the channel", () => {
  const { text, registerChannel } = createTestHost();
  const accounts = { Work: { textChunkLimit: 50, markdown: { tables: "block" } } };
  const cfg = {
    channels: {
      irc: { textChunkLimit: 90, streaming: { chunkMode: "newline" }, accounts },
      webchat: { textChunkLimit: 1 },
    },
  };
  expect(["work", "home"].map((id) => text.resolveTextChunkLimit(cfg, "irc", id))).toEqual([50, 90]);
  expect(text.resolveTextChunkLimit(cfg, "webchat")).toBe(4000);
  expect(text.resolveTextChunkLimit(cfg, "x", "", { fallbackLimit: 7 })).toBe(7);
  expect(text.resolveChunkMode(cfg, "irc", "work")).toBe("newline");
  expect(text.resolveChunkMode(cfg)).toBe("length");
  const resolveMode = (params) => text.resolveMarkdownTableMode({ cfg, channel: "irc", ...params });
  expect(resolveMode({ accountId: "work", supportsBlockTables: true })).toBe("code");
  registerChannel({ id: "irc", messaging: { defaultMarkdownTableMode: "bullets" } });
  expect(resolveMode()).toBe("bullets");
  expect(resolveMode({ accountId: "work" })).toBe("code");
  expect(resolveMode({ accountId: "work", supportsBlockTables: true })).toBe("block");
});

test.each([
  [{}, "agent:big-bot:main"],
  [{ dmScope: "per-peer" }, "agent:big-bot:direct:ada"],
  [{ dmScope: "per-account-channel-peer" }, "agent:big-bot:irc:default:direct:ada"],
  [{ dmScope: "per-peer", identityLinks: { Countess: ["IRC:ada"] } }, "agent:big-bot:direct:countess"],
  [{ peer: { kind: "group", id: "" }, channel: "" }, "agent:big-bot:unknown:group:unknown"],
  [{ peer: { kind: "group", id: "AbC=" }, channel: "Signal" }, "agent:big-bot:signal:group:AbC="],
])("builds the session key for %j", (params, key) => {
  const base = { agentId: "Big Bot", channel: "IRC", peer: { kind: "dm", id: " Ada " } };
  expect(createTestHost().routing.buildAgentSessionKey({ ...base, ...params })).toBe(key);
});

test("routes each direct chat to its own session by default", () => {
  const { resolveAgentRoute } = createTestHost().routing;
  const resolveRoute = (id, cfg = {}) => resolveAgentRoute({ cfg, channel: "irc", peer: { kind: "direct", id } });
  expect(resolveRoute("ada").sessionKey).toBe("agent:main:irc:direct:ada");
  expect(resolveRoute(7).sessionKey).toBe("agent:main:irc:direct:7");
  expect(resolveRoute("ada", { session: { dmScope: "main" } })).toMatchObject({
    sessionKey: "agent:main:main",
    lastRoutePolicy: "main",
  });
});

test("selects the most specific binding, and re-reads a config that is not frozen", () => {
  const { resolveAgentRoute } = createTestHost().routing;
  const tiers = {
    channel: { accountId: "*" },
    account: {},
    team: { teamId: "T" },
    guild: { guildId: 9 },
    "guild+roles": { guildId: "9", roles: ["x", "mod"] },
    "peer.wildcard": { peer: { kind: "group", id: "*" } },
    "peer.parent": { peer: { kind: "group", id: "room" } },
    peer: { peer: { kind: "group", id: "Thread" }, guildId: "9" },
  };
  const cfg = Object.freeze({ bindings: [] });
  const [peer, parentPeer] = ["Thread", "room"].map((id) => ({ kind: "channel", id }));
  const resolveRoute = (params) =>
    resolveAgentRoute({
      cfg,
      channel: "chat",
      peer,
      parentPeer,
      guildId: "9",
      teamId: "T",
      memberRoleIds: ["mod"],
      ...params,
    });
  expect(resolveRoute().matchedBy).toBe("default");
  for (const [tier, match] of Object.entries(tiers)) {
    const agentId = `a${cfg.bindings.length}`;
    cfg.bindings.push({ agentId, match: { channel: "Chat", ...match } });
    expect(resolveRoute()).toMatchObject({
      matchedBy: `binding.${tier}`,
      sessionKey: `agent:${agentId}:chat:channel:thread`,
    });
  }
  expect(
    [resolveRoute({ accountId: "work" }), resolveRoute({ guildId: "8" })].map(({ matchedBy }) => matchedBy),
  ).toEqual(["binding.channel", "binding.peer.parent"]);
  expect(resolveRoute({ cfg: deepFreeze({ ...cfg, agents: { list: [{ id: "only" }] } }) })).toMatchObject({
    agentId: "only",
    matchedBy: "binding.peer",
  });
  expect(() => resolveRoute({ cfg: { agents: { list: [] } } })).toThrow(
    expect.objectContaining({ code: "CHANNEL_NO_AGENT" }),
  );
});

test("finds mentions by the first source that is present", () => {
  const { mentions, logged } = createTestHost();
  const agents = {
    entries: { a: { identity: { name: "Мира" } }, b: { identity: { name: "Bo" }, groupChat: { mentionPatterns: [] } } },
  };
  const isMentioned = (text, ...args) =>
    mentions.matchesMentionWithExplicit({ text, mentionRegexes: mentions.buildMentionRegexes(...args) });
  expect(isMentioned("Мира, привет", { agents }, "a")).toBe(true);
  expect(isMentioned("Мираж", { agents }, "a")).toBe(false);
  expect(isMentioned("Bo", { agents }, "b")).toBe(false);
  const cfg = {
    agents,
    messages: { groupChat: { mentionPatterns: ["(a+)+", "bot"] } },
    channels: { irc: { mentionPatterns: { mode: "deny", allowIn: ["#a"] } } },
  };
  expect(
    ["#a", "#b"].map((conversationId) => isMentioned("BOT", cfg, "a", { provider: "irc", conversationId })),
  ).toEqual([true, false]);
  expect(isMentioned("Мира", cfg, "a")).toBe(false);
  expect(logged.length).toBe(1);
  expect(mentions.matchesMentionWithExplicit("hi bot", { mentionPatterns: ["bot"] })).toEqual({ matched: true });
  expect(
    ["", "x"].map((text) => mentions.matchesMentionWithExplicit({ text, transcript: "bot", mentionRegexes: [/bot/g] })),
  ).toEqual([true, false]);
});

test("resolves the mention decision", () => {
  const { resolveInboundMentionDecision: resolveDecision } = createTestHost().mentions;
  const facts = { canDetectMention: true, wasMentioned: false };
  const policy = {
    isGroup: true,
    requireMention: true,
    allowTextCommands: true,
    hasControlCommand: true,
    commandAuthorized: true,
  };
  expect(resolveDecision({ facts, policy })).toMatchObject({ shouldBypassMention: true, shouldSkip: false });
  expect(resolveDecision({ ...facts, ...policy, commandAuthorized: false }).shouldSkip).toBe(true);
  const implicitMentionKinds = ["reply_to_bot", "native", "native"];
  expect(
    resolveDecision({ ...facts, ...policy, implicitMentionKinds, implicitMentions: { replyToBot: false } })
      .matchedImplicitMentionKinds,
  ).toEqual(["native"]);
});

test("recognises commands, and authorizes no sender by default", () => {
  const { text, commands, registerChannel } = createTestHost();
  const isCommand = (body) => text.hasControlCommand(body, { commands: { plugins: true } }, { botUsername: "Bot" });
  expect(
    ["/HELP", " /help\nmore", "/think: high", "/status@bot now", "/plugin x", "/help:"].filter(
      (body) => !isCommand(body),
    ),
  ).toEqual([]);
  expect(["/help me", "/status@other", "/bash ls", "/statusx", "a /help", "", undefined].filter(isCommand)).toEqual([]);
  const stopCandidates = ["Stop!!", "停止。", "stop the agent", "Stop don’t do anything", "stop it"];
  expect(stopCandidates.map((body) => commands.isControlCommandMessage(body))).toEqual([true, true, true, true, false]);
  expect(["try !x", "a/b"].map((body) => commands.shouldComputeCommandAuthorized(body))).toEqual([true, false]);
  const isAuthorized = (useAccessGroups, modeWhenAccessGroupsOff) =>
    commands.resolveCommandAuthorizedFromAuthorizers({
      useAccessGroups,
      modeWhenAccessGroupsOff,
      authorizers: [{ configured: false, allowed: true }],
    });
  expect(isAuthorized(true)).toBe(false);
  expect(isAuthorized(false)).toBe(true);
  expect(isAuthorized(false, "deny")).toBe(false);
  expect(isAuthorized(false, "configured")).toBe(true);
  registerChannel({ id: "slack", capabilities: { nativeCommands: true } });
  expect(
    ["slack", "irc"].map((surface) =>
      commands.shouldHandleTextCommands({ cfg: { commands: { text: false } }, surface }),
    ),
  ).toEqual([false, true]);
});

test("allows only listed groups", () => {
  const { groups } = createTestHost();
  const createParams = (irc, groupId, overrides) => ({
    cfg: { channels: { irc } },
    channel: "irc",
    groupId,
    ...overrides,
  });
  const isAllowed = (...args) => groups.resolveGroupPolicy(createParams(...args)).allowed;
  const listed = { groupPolicy: "open", groups: { "#A": { requireMention: false }, "#b": {} } };
  expect(["#A", "#a", "constructor", "toString", undefined].map((id) => isAllowed(listed, id))).toEqual([
    true,
    false,
    false,
    false,
    false,
  ]);
  expect(isAllowed(listed, "#a", { groupIdCaseInsensitive: true })).toBe(true);
  expect(["allowlist", "disabled", "alowlist", "open"].map((groupPolicy) => isAllowed({ groupPolicy }, "#a"))).toEqual([
    false,
    false,
    false,
    true,
  ]);
  expect(isAllowed({ groupPolicy: "allowlist" }, "#a", { hasGroupAllowFrom: true })).toBe(true);
  expect(isAllowed({ ...listed, accounts: { default: { groups: { "#c": {} } } } }, "#A")).toBe(false);
  const requiresMention = (id, overrides) => groups.resolveRequireMention(createParams(listed, id, overrides));
  expect(requiresMention("#A", { requireMentionOverride: true })).toBe(false);
  expect(requiresMention("#b")).toBe(true);
  expect(requiresMention("#b", { configuredGroupDefaultsToNoMention: true })).toBe(false);
  expect(requiresMention("#A", { requireMentionOverride: true, overrideOrder: "before-config" })).toBe(true);
});

test("suppresses a pair of bots that exceeds maxEventsPerWindow until the cooldown ends", () => {
  const config = { maxEventsPerWindow: 2, windowSeconds: 0 };
  const settings = resolvePairLoopGuardSettings({
    config,
    defaultsConfig: { cooldownSeconds: 5 },
    defaultEnabled: true,
  });
  const guard = createPairLoopGuard();
  const isSuppressed = (nowMs, index) => {
    const [senderId, receiverId] = index % 2 ? "ab" : "ba";
    return guard.recordAndCheck({ scopeId: "s", conversationId: "c", senderId, receiverId, settings, nowMs })
      .suppressed;
  };
  expect([0, 1, 2, 5001, 5002, 5003, 65_003].map(isSuppressed)).toEqual([
    false,
    false,
    true,
    true,
    false,
    false,
    false,
  ]);
});
