import { expect, test } from "vitest";
import { openSdk } from "./sdk.ts";

const cfg = {
  agents: { defaults: { mediaMaxMb: 2 } },
  channels: {
    defaults: { groupPolicy: "open", contextVisibility: "allowlist" },
    c: { accounts: { Work: { contextVisibility: "all" } } },
  },
};
const ref = { source: "env", provider: "default", id: "KEY" };
const normalizeEntry = (entry) => entry;
const inner = { code: 7 };
const outer = { cause: inner };

test.each([
  ["asDateTimestampMs", [9e15], undefined],
  ["chunkTextForOutbound", ["ab cd  ef", 4], ["ab", "cd", "ef"]],
  ["chunkTextForOutbound", ["ab cd  ef", 4, { preserveWhitespace: false }], ["ab", " cd", "  ef"]],
  ["chunkTextForOutbound", ["ab cd  ef", 4, { preserveWhitespace: true }], ["ab c", "d  e", "f"]],
  ["chunkTextForOutbound", ["雪山。雪山", 4, { preserveWhitespace: false }], ["雪山。", "雪山"]],
  ["chunkTextForOutbound", ["ab🇫🇷", 4, { preserveWhitespace: true }], ["ab", "🇫🇷"]],
  ["chunkTextForOutbound", ["🇫🇷", 1, { preserveWhitespace: true }], ["🇫", "🇷"]],
  ["chunkTextForOutbound", ["", 4, { preserveWhitespace: false }], [""]],
  ["asFiniteNumberInRange", [0, { min: 0 }], 0],
  ["asFiniteNumberInRange", [0, { min: 0, minExclusive: true }], undefined],
  ["isFutureDateTimestampMs", [5, { nowMs: 5 }], false],
  ["parseStrictFiniteNumber", [" 1.5e2 "], 150],
  ["parseStrictFiniteNumber", ["0x10"], undefined],
  ["resolveExpiresAtMsFromDurationSeconds", ["60", { nowMs: 1, bufferMs: 1000 }], 59_001],
  ["resolveIntegerOption", [7.9, 1, { max: 5 }], 5],
  ["resolvePositiveTimerTimeoutMs", [-1, 30], 30],
  ["computeBackoff", [{ initialMs: 100, maxMs: 1000, factor: 3, jitter: 0 }, 3], 900],

  ["normalizeNullableString", [" "], null],
  ["normalizeStringifiedOptionalString", [0], "0"],
  ["normalizeTrimmedStringList", [[" a ", 1, ""]], ["a"]],
  ["parseOptionalDelimitedEntries", ["a, b;\nc"], ["a", "b", "c"]],
  ["stripTargetKindPrefix", [" Room: 7"], "7"],
  ["extractToolSend", [{ action: "sendMessage", to: "a", threadId: 4 }], { to: "a", threadId: "4" }],
  ["extractErrorCode", [inner], "7"],
  ["collectErrorGraphCandidates", [outer, ({ cause }) => [cause, outer]], [outer, inner]],

  ["sanitizeForPlainText", ['<b class="x">a</b><br/>List<T> <https://x.y> `<i>`'], "*a*\nList<T> https://x.y `<i>`"],
  ["sanitizeForPlainText", ["<strong>a</strong>\n```\n<p>\n```", { style: "markdown" }], "**a**\n```\n<p>\n```"],
  ["sanitizeForPlainText", ["if x<a and b>c"], "if x<a and b>c"],
  ["stripReasoningTagsFromText", ["<think>hm</think>\nYes"], "Yes"],
  [
    "findCodeRegions",
    ["\\`a ``b`c``\n```\n`d`\n```"],
    [
      { start: 4, end: 11, block: false },
      { start: 12, end: 23, block: true },
    ],
  ],
  [
    "findCodeRegions",
    ["a ` b `", { includeSource: true }],
    [
      {
        start: 2,
        end: 7,
        block: false,
        source: { value: "b", offsets: [0, 0, 0, 1, 1, 1], prefix: { start: 2, end: 2, ownerStart: 2, text: "" } },
      },
    ],
  ],
  ["isInsideCode", [2, [{ start: 0, end: 2 }]], false],
  ["countOutboundMedia", [{ mediaUrl: "a", mediaUrls: ["b", " ", "c"] }], 2],
  ["resolveTextChunksWithFallback", ["a", []], ["a"]],

  ["formatInboundFromLabel", [{ isGroup: true, groupId: "7", directLabel: "" }], "Group id:7"],
  ["formatInboundMediaUnavailableText", [{ body: "<img>", mediaPlaceholder: "<img>", notice: "gone" }], "gone"],
  ["formatLocationText", [{ latitude: 1, longitude: -2, name: "Home" }], "Location: 1.000000, -2.000000"],
  [
    "toLocationContext",
    [{ latitude: 1, longitude: 2, name: "Home" }],
    { LocationLat: 1, LocationLon: 2, LocationName: "Home" },
  ],
  ["maybeResolveTextAlias", ["/NEW: hi"], "/new"],
  ["shouldDebounceTextInbound", [{ cfg, text: "hi" }], true],
  ["shouldDebounceTextInbound", [{ cfg, text: "stop" }], false],
  ["resolveChannelMediaMaxBytes", [{ cfg, resolveChannelLimitMb: () => undefined }], 2_097_152],
  ["resolveChannelContextVisibilityMode", [{ cfg, channel: "c", accountId: "work" }], "all"],
  ["resolveChannelContextVisibilityMode", [{ cfg, channel: "c" }], "allowlist"],
  ["resolveThreadSessionKeys", [{ baseSessionKey: "k", threadId: "T1" }], { sessionKey: "k:thread:t1" }],
  ["resolveAgentIdFromSessionKey", ["agent:Ops:main"], "ops"],

  ["resolveDefaultGroupPolicy", [cfg], "open"],
  ["isNormalizedSenderAllowed", [{ senderId: "Ada", allowFrom: ["x:ADA"], stripPrefixRe: /^x:/ }], true],
  ["isNormalizedSenderAllowed", [{ senderId: "", allowFrom: ["x:"], stripPrefixRe: /^x:/ }], false],
  [
    "resolveNestedAllowlistDecision",
    [{ outerConfigured: true, outerMatched: true, innerConfigured: true, innerMatched: false }],
    false,
  ],
  ["resolvePinnedMainDmOwnerFromAllowlist", [{ dmScope: "main", allowFrom: ["a"], normalizeEntry }], "a"],
  ["resolvePinnedMainDmOwnerFromAllowlist", [{ dmScope: "main", allowFrom: ["*"], normalizeEntry }], null],
  [
    "resolveDangerousNameMatchingEnabled",
    [
      {
        providerConfig: { dangerouslyAllowNameMatching: true },
        accountConfig: { dangerouslyAllowNameMatching: false },
      },
    ],
    false,
  ],
  ["mergeAllowlist", [{ existing: ["Ada", 7], additions: ["ada", "bob"] }], ["Ada", "7", "bob"]],
  [
    "mergePairLoopGuardConfig",
    [{ enabled: true, windowSeconds: 1 }, undefined, { enabled: undefined, windowSeconds: 2 }],
    { enabled: true, windowSeconds: 2 },
  ],
  ["ssrfPolicyFromPrivateNetworkOptIn", [{ network: { allowPrivateNetwork: "true" } }], undefined],
  ["resolveSecretInputString", [{ value: ref, mode: "inspect" }], { status: "configured_unavailable", ref }],
  ["resolveSecretInputString", [{ value: " k " }], { status: "available", value: "k", ref: null }],
  ["isBlockedHostnameOrIp", ["[::ffff:10.0.0.1]"], true],
  ["isBlockedHostnameOrIp", ["Printer.Local."], true],
  ["isBlockedHostnameOrIp", ["example.org"], false],
  ["normalizeWebhookPath", [" hook/ "], "/hook"],
])("%s(…%j)", (name, args, expected) => {
  expect(openSdk().sdk[name](...args)).toEqual(expected);
});

test("reads a reply's tags, and retains those that the options select", () => {
  const { sdk } = openSdk();
  expect(sdk.parseInlineDirectives("[[reply_to: 7]] hi [[audio_as_voice]]", { stripAudioTag: false })).toMatchObject({
    text: "hi [[audio_as_voice]]",
    replyToId: "7",
    audioAsVoice: true,
    replyToCurrent: false,
  });
});

test("lets an authorized command, or a reply to the bot, bypass the legacy mention check", () => {
  const { sdk } = openSdk();
  const room = { isGroup: true, requireMention: true, canDetectMention: true, wasMentioned: false };
  const command = { allowTextCommands: true, hasControlCommand: true, commandAuthorized: true };
  const skips = [{}, command, { implicitMention: true }].map(
    (overrides) => sdk.resolveMentionGatingWithBypass({ ...room, ...overrides }).shouldSkip,
  );
  expect(skips).toEqual([true, false, false]);
});

test("retries with exponential backoff while shouldRetry returns true", async () => {
  const { sdk } = openSdk();
  const delays = [];
  const options = {
    attempts: 9,
    minDelayMs: 10,
    sleep: async (ms) => delays.push(ms),
    shouldRetry: (error) => error < 3,
  };
  await expect(sdk.retryAsync(() => Promise.reject(delays.length), options)).rejects.toBe(3);
  expect(delays).toEqual([10, 20, 40]);
});

test("limits the size of a response body, and omits it from an HTTP error", async () => {
  const { sdk } = openSdk();
  expect(await sdk.readResponseTextLimited(new Response("aé"), 2)).toBe("a");
  await expect(sdk.readProviderJsonResponse(new Response("[1]"), "x", { maxBytes: 2 })).rejects.toMatchObject({
    code: "RESPONSE_TOO_LARGE",
  });
  await expect(sdk.readByteStreamWithLimit(new Response("abc").body, { maxBytes: 3 })).resolves.toEqual(
    Buffer.from("abc"),
  );
  await expect(sdk.assertOkOrThrowProviderError(new Response("key", { status: 401 }), "x")).rejects.toMatchObject({
    message: "x: HTTP 401",
    status: 401,
  });
});
