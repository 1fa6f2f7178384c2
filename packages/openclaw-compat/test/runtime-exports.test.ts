import { once } from "node:events";
import { createServer } from "node:http";
import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSdk } from "./sdk.ts";

test("a plugin that builds wizards and calls api members for unsupported features keeps its other registrations", async () => {
  const host = await createHost({
    stateDir: createTempDirectory({ "openclaw.json": { logging: { consoleLevel: "silent" } } }),
    env: {},
  });
  onTestFinished(() => host.close());
  const source = `
    import { createTopLevelChannelDmPolicySetter, createAsyncComputedAccountStatusAdapter, createUnlistedSetupWizard,
      BlockStreamingCoalesceSchema, defineToolPlugin } from "openclaw/plugin-sdk/setup";
    createTopLevelChannelDmPolicySetter({}); createAsyncComputedAccountStatusAdapter({}); BlockStreamingCoalesceSchema.optional();
    const entry = defineToolPlugin({ tools: (tool) => [tool({ name: "t", description: "T", parameters: {}, execute: () => "" })] });
    export default (api) => { api.registerReload({}); entry.register(api); };`;
  expect(await host.load(writePlugin("p", source))).toMatchObject({
    registered: { tools: ["t"] },
    unsupported: { missing: ["createUnlistedSetupWizard"] },
    warnings: expect.arrayContaining([expect.stringContaining("api.registerReload")]),
  });
});

test("a provider entry registers its key variable, and a missing limit constant throws", async () => {
  const host = await createHost({ stateDir: createTempDirectory(), env: { ACME_KEY: "key" }, logger: silentLogger });
  onTestFinished(host.close);
  const provider = `import { defineSingleProviderPluginEntry, buildProviderReplayFamilyHooks } from "openclaw/plugin-sdk/provider-entry";
    export default defineSingleProviderPluginEntry({ provider: { ...buildProviderReplayFamilyHooks(), auth: [{ envVar: "ACME_KEY" }] } });`;
  await host.load(writePlugin("acme", provider));
  const { modelAuth } = host.runtime.forPlugin({ id: "caller" });
  expect(await modelAuth.resolveApiKeyForProvider({ provider: "acme" })).toMatchObject({ apiKey: "key" });

  const limited = 'import { MAX_THING_BYTES } from "openclaw/plugin-sdk/x"; export default () => 1 > MAX_THING_BYTES;';
  await expect(host.load(writePlugin("p", limited))).rejects.toThrow("uses MAX_THING_BYTES");
});

test("serves the channel runtime's functions as imports", async () => {
  const { sdk, runtime } = openSdk();
  const route = sdk.resolveAgentRoute({ cfg: {}, channel: "c", peer: { kind: "direct", id: "7" } });
  expect(route.sessionKey).toContain("7");
  const cfg = { messages: { responsePrefix: ">" } };
  expect(sdk.createChannelMessageReplyPipeline({ cfg, agentId: "main" }).responsePrefix).toBe(">");
  const gate = { useAccessGroups: true, authorizers: [], allowTextCommands: true, hasControlCommand: true };
  expect(sdk.resolveControlCommandGate(gate)).toEqual({ commandAuthorized: false, shouldBlock: true });

  const upsertPairingRequest = (request) => sdk.upsertChannelPairingRequest({ channel: "c", ...request });
  const issue = sdk.createChannelPairingChallengeIssuer({ channel: "c", upsertPairingRequest });
  const challenge = { senderId: "7", senderIdLine: "id 7", sendPairingReply: vi.fn() };
  const { code } = await issue(challenge);
  await issue(challenge);
  expect(challenge.sendPairingReply).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(code));
  await runtime.channels.pairing.approve({ channel: "c", code });
  expect(await sdk.readChannelAllowFromStore("c")).toEqual(["7"]);
});

test("keeps a group's latest messages until they are cleared", () => {
  const history = openSdk().sdk.createChannelHistoryWindow({ historyMap: new Map() });
  const chat = { historyKey: "g", limit: 2 };
  for (const entry of ["one", "two", "three"]) history.record({ ...chat, entry });
  const buildContext = () => history.buildPendingContext({ ...chat, currentMessage: "now", formatEntry: String });
  expect(buildContext()).toMatch(/\]\ntwo\nthree\n\n.*\nnow$/);
  history.clear(chat);
  expect(buildContext()).toBe("now");
});

test("a persistent dedupe cache finds the keys that a previous instance registered", async () => {
  const { sdk, core } = openSdk();
  const persistent = { namespace: "seen", maxEntries: 5, openStore: core.state.openKeyedStore };
  const openCache = () => sdk.createPersistentDedupeCache({ ttlMs: 60_000, maxSize: 5, persistent });
  await openCache().register("a", {});
  expect(await openCache().lookup("a")).toBe(true);
  expect(await openCache().lookup("b")).toBe(false);
});

test("an outbound file must be inside the agent's roots", async () => {
  const stateDir = createTempDirectory({ "workspace/a.txt": "hello", "secret.txt": "no" });
  const { sdk } = openSdk(stateDir);
  const mediaLocalRoots = sdk.getAgentScopedMediaLocalRoots({}, "main");
  const loadFile = (file) => sdk.loadOutboundMediaFromUrl(`${stateDir}/${file}`, { mediaLocalRoots });
  expect(String((await loadFile("workspace/a.txt")).buffer)).toBe("hello");
  await expect(loadFile("secret.txt")).rejects.toMatchObject({ code: "path-not-allowed" });
});

test("a guarded body that is too large gets one response", async () => {
  const { sdk } = openSdk();
  const outcomes = [];
  const server = createServer(async (req, res) => {
    const guard = sdk.installRequestBodyLimitGuard(req, res, { maxBytes: 4 });
    const body = await sdk.readWebhookBodyOrReject({ req, res, maxBytes: 4 });
    outcomes.push(guard.isTripped());
    if (body.ok) res.end(body.value);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const postBody = (body) => fetch(`http://127.0.0.1:${server.address().port}`, { method: "POST", body });
  expect(await (await postBody("ping")).text()).toBe("ping");
  expect((await postBody("too long")).status).toBe(413);
  expect(outcomes).toEqual([false, true]);
});

test.each([
  ["resolveAllowlistMatchSimple", [{ allowFrom: ["ada"], senderId: "7", senderName: "Ada" }], { allowed: false }],
  ["buildHostnameAllowlistPolicyFromSuffixAllowlist", [[".A.test"]], { hostnameAllowlist: ["a.test", "*.a.test"] }],
  ["resolveSingleWebhookTarget", [[1, 2], () => true], { kind: "ambiguous" }],
  ["sanitizeAssistantVisibleText", ["<think>a\nb</think>\nUse `<think>`"], "Use `<think>`"],
  ["sliceUtf16Safe", ["😀a😀", 1, 4], "a"],
  ["readNumberParam", [{ max_count: "2.5" }, "maxCount", { integer: true }], 2],
  ["readBooleanParam", [{ on: "False" }, "on"], false],
  ["normalizeOptionalAccountId", [" "], undefined],
  ["normalizeHostnameSuffixAllowlist", [[], ["*.A.test", "a.test"]], ["a.test"]],
  ["isLoopbackHost", ["[::1]"], true],
  ["isLoopbackHost", ["127.example.test"], false],
  [
    "filterSupplementalContextItems",
    [{ mode: "allowlist", kind: "quote", items: [0, 1], isSenderAllowed: Boolean }],
    { items: [1], omitted: 1 },
  ],
  ["resolveChannelConfigWrites", [{ cfg: { channels: { c: { configWrites: false } } }, channelId: "c" }], false],
  ["parseTcpPort", ["65536"], null],
])("%s(%j) returns %j", (name, args, result) => {
  expect(openSdk().sdk[name](...args)).toEqual(result);
});
