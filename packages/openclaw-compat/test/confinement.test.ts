// The SDK helpers that confine a plugin's files, requests and stores. Each case fails if one check is removed.
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSdk } from "./sdk.ts";

/** Starts a loopback server, and returns its URL and the paths that it has received. */
async function startServer() {
  const paths = [];
  const server = createServer((req, res) => {
    paths.push(req.url);
    res.end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, paths };
}

/** Returns a directory in which `link` is a symbolic link to the file `secret`. */
function createLinkedFile() {
  const directory = createTempDirectory({ secret: "12345" });
  symlinkSync(join(directory, "secret"), join(directory, "link"));
  return { directory, link: join(directory, "link") };
}

test.each([
  ["isInboundPathAllowed", [{ filePath: "/media/ada/a.png", roots: ["/media/*"] }], true],
  ["isInboundPathAllowed", [{ filePath: "/media/../secrets/a.png", roots: ["/media"] }], false],
  ["isInboundPathAllowed", [{ filePath: "a.png", roots: [process.cwd()] }], false],
  ["isValidInboundPathRootPattern", ["/"], false],
  ["isHttpsUrlAllowedByHostnameSuffixAllowlist", ["https://cdn.chat.test/", ["chat.test"]], true],
  ["isHttpsUrlAllowedByHostnameSuffixAllowlist", ["http://cdn.chat.test/", ["chat.test"]], false],
  ["isHttpsUrlAllowedByHostnameSuffixAllowlist", ["https://otherchat.test/", ["chat.test"]], false],
  ["isTrustedProxyAddress", ["192.0.2.9", ["10.0.0.0/8"]], false],
  ["isSafeScpRemoteHost", ["-oProxyCommand=x"], false],
  ["sanitizeUntrustedFileName", ["../..\\notes.txt"], "notes.txt"],
  ["buildOutboundMediaLoadOptions", [{ mediaAccess: { localRoots: ["/media"] } }], { localRoots: ["/media"] }],
])("%s(...%j) returns %j", (name, args, expected) => {
  expect(openSdk().sdk[name](...args)).toEqual(expected);
});

test("ExecutableTokenSchema rejects an option and shell syntax", () => {
  const { ExecutableTokenSchema } = openSdk().sdk;
  const accepted = ["signal-cli", "--help", "a;b"].filter((token) => ExecutableTokenSchema.safeParse(token).success);
  expect(accepted).toEqual(["signal-cli"]);
});

test("the file helpers do not follow a symbolic link", async () => {
  const { sdk } = openSdk();
  const { directory, link } = createLinkedFile();
  expect(() => sdk.tryReadSecretFileSync(link, "token", { rejectSymlink: true })).toThrow("not a link");
  expect(() => sdk.readRegularFileSync({ filePath: link })).toThrow("a regular file");
  expect(() => sdk.assertNoSymlinkParentsSync({ rootDir: directory, targetPath: link })).toThrow("symbolic link");
  await expect(sdk.openLocalFileSafely({ filePath: link })).rejects.toMatchObject({ code: "ELOOP" });
});

test("a write cannot leave its root directory or temporary workspace", async () => {
  const { sdk } = openSdk();
  const rootDir = join(createTempDirectory(), "root");
  const writing = sdk.writeExternalFileWithinRoot({ rootDir, path: "../outside", write: vi.fn() });
  await expect(writing).rejects.toMatchObject({ code: "outside-workspace" });
  await using workspace = await sdk.tempWorkspace({ rootDir, prefix: "a-" });
  expect(dirname(workspace.path("../outside"))).toBe(workspace.dir);
});

test("an http: URL is accepted only if its host is private", async () => {
  const { assertHttpUrlTargetsPrivateNetwork: assertPrivate } = openSdk().sdk;
  const resolveTo = (address) => ({ allowPrivateNetwork: true, lookupFn: async () => [{ address }] });
  await assertPrivate("http://chat.test/", resolveTo("10.0.0.1"));
  await expect(assertPrivate("http://chat.test/")).rejects.toMatchObject({ code: "URL_NOT_PRIVATE" });
  await expect(assertPrivate("http://chat.test/", resolveTo("1.2.3.4"))).rejects.toMatchObject({
    code: "URL_NOT_PRIVATE",
  });
});

test("a private host is pinned only if the policy allows it, and the dispatcher connects to that address", async () => {
  const { sdk } = openSdk();
  const { url, paths } = await startServer();
  const lookupFn = async () => [{ address: "127.0.0.1" }];
  await expect(sdk.resolvePinnedHostnameWithPolicy("chat.invalid", { lookupFn })).rejects.toMatchObject({
    code: "URL_BLOCKED",
  });
  const policy = { allowPrivateNetwork: true };
  const dispatcher = sdk.createPinnedDispatcher(
    await sdk.resolvePinnedHostnameWithPolicy("chat.invalid", { lookupFn, policy }),
  );
  onTestFinished(() => sdk.closeDispatcher(dispatcher));
  await fetch(`${url.replace("127.0.0.1", "chat.invalid")}/pinned`, { dispatcher });
  expect(paths).toEqual(["/pinned"]);
});

test("a provider's request reaches a private address only if its baseUrl is private", async () => {
  const { sdk } = openSdk();
  const { url, paths } = await startServer();
  const postTo = (defaultBaseUrl) =>
    sdk.postJsonResponse({ ...sdk.resolveProviderHttpRequestConfig({ defaultBaseUrl }), url, body: {} });
  await expect(postTo("https://vendor.test")).rejects.toMatchObject({ code: "URL_BLOCKED" });
  await postTo(url);
  expect(paths).toEqual(["/"]);
});

test("model discovery does not send the key to a fixed endpoint if baseUrl has changed", async () => {
  const { url, paths } = await startServer();
  const { discoverModels } = await openSdk().sdk.buildOpenAICompatibleLiveProviderCatalog({
    providerConfig: { baseUrl: url },
    discoveryApiKey: "key",
    modelDiscovery: { endpointUrl: { url, requireBaseUrl: "https://vendor.test" } },
  });
  expect(await discoverModels()).toEqual([]);
  expect(paths).toEqual([]);
});

test("a speech directive changes the voice only if the policy allows it", () => {
  const { parseDirectiveToken } = openSdk().sdk.createOpenAiCompatibleSpeechProvider({ id: "vendor" });
  expect(parseDirectiveToken({ key: "voice", value: "ada", policy: { allowVoice: false } })).toEqual({ handled: true });
});

test("a webhook request over the in-flight limit gets 429", () => {
  const { sdk } = openSdk();
  const inFlightLimiter = sdk.createWebhookInFlightLimiter({ maxInFlightPerKey: 1 });
  const guards = { req: { headers: {} }, res: { end: vi.fn() }, inFlightLimiter, inFlightKey: "key" };
  expect(sdk.beginWebhookRequestPipelineOrReject(guards).ok).toBe(true);
  expect(sdk.beginWebhookRequestPipelineOrReject(guards).ok).toBe(false);
  expect(guards.res.statusCode).toBe(429);
});

test("a webhook body is limited to 64 KiB before authentication", async () => {
  const req = Object.assign(Readable.from(["x".repeat(65_537)]), { headers: {} });
  const res = { end: vi.fn() };
  expect(await openSdk().sdk.readWebhookBodyOrReject({ req, res, profile: "pre-auth" })).toEqual({ ok: false });
  expect(res.statusCode).toBe(413);
});

test("a plugin cannot open another plugin's store by its id", async () => {
  const { sdk, runtime } = openSdk();
  const options = { namespace: "keys", maxEntries: 1 };
  await runtime.forPlugin({ id: "other" }).state.openKeyedStore(options).register("key", "secret");
  expect(await sdk.createPluginStateKeyedStore("other", options).lookup("key")).toBeUndefined();
  expect(sdk.createPluginStateSyncKeyedStore("other", options).lookup("key")).toBeUndefined();
});

test("callGatewayFromCli requires a trusted plugin", async () => {
  await expect(openSdk().sdk.callGatewayFromCli("health")).rejects.toMatchObject({ code: "FORBIDDEN" });
});
