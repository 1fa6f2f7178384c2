import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createManualClock } from "@oc/core";
import { createLeases } from "@oc/lease";
import { createModelAuth, createSqlAuthProfileAdapter } from "@oc/model-auth";
import { testAuthProfileAdapter } from "@oc/model-auth/conformance";
import { createTempDirectory, describeEngines, repositoryRoot, sqlite, startNode } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

async function setUp({ config = {}, env = {}, engine = sqlite } = {}) {
  const database = await engine.create();
  const db = database.open();
  const clock = createManualClock();
  const locks = createLeases({ db });
  onTestFinished(locks.close);
  const auth = createModelAuth({ db, locks, config: { current: () => config }, env, clock });
  const plugin = auth.forPlugin();
  return {
    auth,
    plugin,
    clock,
    database,
    resolve: (provider = "openai", overrides?) => plugin.resolveApiKeyForProvider({ provider, ...overrides }),
    add: (id, profile, agentId = "main") => auth.profiles.add(agentId, id, { provider: "openai", ...profile }),
    listCredentials: (overrides?) =>
      Array.fromAsync(auth.credentials({ config, agentId: "main", provider: "openai", ...overrides })),
  };
}

const withProviders = (settings) => ({ models: { providers: settings } });
const createKeyProfile = (value) => ({ type: "api_key", key: value });
const createOAuthProfile = (expires) => ({ type: "oauth", access: "old-access", refresh: "old-refresh", expires });
const joinProfileIds = (credentials) => credentials.map(({ auth }) => auth.profileId).join();

test("prefers the config to a profile, and a profile to the environment", async () => {
  const { resolve, add, auth } = await setUp({ env: { OPENAI_API_KEY: " from-env\n" } });
  const withSettings = (openai) => resolve("OpenAI", { cfg: withProviders({ openai }) });
  await add("other", createKeyProfile("theirs"), "another-agent");
  expect(await resolve("openai", { agentId: "another-agent", profileId: "other" })).toEqual({
    apiKey: "from-env",
    mode: "api-key",
    source: "env: OPENAI_API_KEY",
  });
  await add("a", createKeyProfile("first"));
  await add("b", createKeyProfile("second"));
  expect(await resolve()).toEqual({ apiKey: "first", mode: "api-key", source: "profile:a", profileId: "a" });
  expect((await withSettings({ apiKey: "b" })).apiKey).toBe("second");
  expect((await withSettings({ apiKey: "literal" })).apiKey).toBe("literal");
  expect(await withSettings({ apiKey: "literal", auth: "aws-sdk" })).toEqual({
    mode: "aws-sdk",
    source: expect.any(String),
  });
  expect(await auth.profiles.remove("main", "a")).toBe(true);
  expect(await auth.profiles.list("Main")).toEqual([{ id: "b", provider: "openai", type: "api_key" }]);
});

test("uses a vendor's environment key and profiles only for that vendor", async () => {
  const env = {
    OPENAI_API_KEY: "k",
    ACME_API_KEY: "k",
    ANTHROPIC_OAUTH_TOKEN: "t",
    GEMINI_API_KEY: " ",
    GOOGLE_API_KEY: "g",
  };
  const { resolve, auth, add, listCredentials } = await setUp({ env });
  auth.providers.register({ id: "openai", envVars: ["OPENAI_API_KEY"] });
  const resolveAtUrl = (baseUrl) => resolve("openai", { cfg: withProviders({ openai: { baseUrl } }) });
  const missing = { name: "ProviderAuthError", code: "missing-provider-auth" };
  for (const url of ["https://proxy.example/v1", "http://api.openai.com/v1", "http://10.0.0.1.example/v1"]) {
    await expect(resolveAtUrl(url)).rejects.toMatchObject(missing);
  }
  for (const url of ["http://localhost:1", "http://[::1]:1", "http://192.168.1.2"]) {
    expect((await resolveAtUrl(url)).apiKey).toBe("custom-local");
  }
  await expect(resolve("acme")).rejects.toMatchObject(missing);
  expect((await resolve("anthropic")).mode).toBe("oauth");
  expect((await resolve("google")).apiKey).toBe("g");
  await add("a", createKeyProfile("k"));
  await expect(listCredentials({ provider: "acme", profileId: "a" })).rejects.toMatchObject(missing);
});

test("orders profiles by type and use, or by auth.order", async () => {
  const { add, listCredentials, clock, auth } = await setUp();
  await add("key1", createKeyProfile("k"));
  await add("key2", createKeyProfile("k"));
  await add("token", { type: "token", token: "t" });
  await add("expired", { type: "token", token: "t", expires: clock.now() });
  await add("oauth", createOAuthProfile(clock.now() + 1e7));
  await (await listCredentials())[2].report("accepted");
  expect(joinProfileIds(await listCredentials())).toBe("oauth,token,key2,key1");
  expect(
    joinProfileIds(await listCredentials({ config: { auth: { order: { openai: ["key1", "gone", "token"] } } } })),
  ).toBe("key1,token");
  const peekMode = (profileId) => auth.peekMode({ config: {}, agentId: "main", provider: "openai", profileId });
  expect(peekMode("key1")).toBe("api-key");
  expect(peekMode("gone")).toBe("oauth");
});

test("tries a rejected profile last for 30 s, 1 minute and then 5", async () => {
  const { add, listCredentials, clock } = await setUp({ config: { auth: { order: { openai: ["a", "b"] } } } });
  for (const id of ["a", "b"]) await add(id, createKeyProfile("k"));
  for (const seconds of [30, 60, 300, 300]) {
    await (await listCredentials())[0].report("rejected");
    await clock.advance(seconds * 1000 - 1);
    expect(joinProfileIds(await listCredentials())).toBe("b,a");
    await clock.advance(1);
    expect(joinProfileIds(await listCredentials())).toBe("a,b");
  }
});

test("rejects an invalid profile without including its secret", async () => {
  const { add } = await setUp();
  for (const [id, profile] of [
    ["a b", createKeyProfile("hunter2")],
    ["a", createKeyProfile(" ")],
    ["a", { type: "token" }],
    ["a", createOAuthProfile("hunter2")],
  ]) {
    await expect(add(id, profile)).rejects.toMatchObject({
      code: "AUTH_INVALID_INPUT",
      message: expect.not.stringContaining("hunter2"),
    });
  }
});

test("resolves a profile's secret reference, or rejects", async () => {
  const { add, resolve } = await setUp({ env: { WORK_KEY: "k", OPENAI_API_KEY: "not this" } });
  await add("a", { type: "api_key", keyRef: { source: "env", provider: "default", id: "WORK_KEY" } });
  expect((await resolve()).apiKey).toBe("k");
  await add("a", { type: "api_key", keyRef: { source: "env", provider: "default", id: "UNSET" } });
  await expect(resolve()).rejects.toMatchObject({ code: "SECRET_UNRESOLVED" });
});

test("resolves the secret references of a config that a plugin passes", async () => {
  const { resolve } = await setUp({ env: { WORK_KEY: "k" } });
  const path = join(createTempDirectory({ key: "from-file\n" }), "key");
  chmodSync(path, 0o600);
  const secrets = { providers: { disk: { source: "file", path, mode: "singleValue" } } };
  const resolveKey = async (apiKey) =>
    (await resolve("acme", { cfg: { secrets, ...withProviders({ acme: { apiKey } }) } })).apiKey;
  expect(await resolveKey("$WORK_KEY")).toBe("k");
  expect(await resolveKey({ source: "file", provider: "disk", id: "value" })).toBe("from-file");
});

test("only getRuntimeAuthForModel prepares the key", async () => {
  const { auth, plugin } = await setUp({ env: { OPENAI_API_KEY: "k" } });
  auth.providers.register({
    id: "openai",
    prepareRuntimeAuth: ({ apiKey, modelId }) => ({ apiKey: apiKey + modelId, expiresAt: 1 }),
  });
  const model = { provider: "openai", id: "m" };
  expect((await plugin.getApiKeyForModel({ model })).apiKey).toBe("k");
  expect(await plugin.getRuntimeAuthForModel({ model })).toMatchObject({ apiKey: "km", mode: "api-key", expiresAt: 1 });
});

test("after a failed refresh, tries the next profile but never the environment", async () => {
  const { auth, add, resolve, clock } = await setUp({ env: { OPENAI_API_KEY: "not this" } });
  auth.providers.register({ id: "openai", refreshOAuth: ({ refresh }) => Promise.reject(new Error(`bad ${refresh}`)) });
  await add("a", createOAuthProfile(clock.now() + 300_001));
  expect((await resolve()).apiKey).toBe("old-access");
  await clock.advance(1);
  await expect(resolve()).rejects.toMatchObject({
    code: "AUTH_REFRESH_FAILED",
    message: expect.stringContaining("bad ***"),
  });
  await add("b", createKeyProfile("next"));
  expect((await resolve()).apiKey).toBe("next");
});

test("times out a refresh after 120 s, and stores its late result", async () => {
  const { auth, add, resolve, clock } = await setUp();
  const refreshStarted = Promise.withResolvers();
  const refreshResult = Promise.withResolvers();
  auth.providers.register({ id: "openai", refreshOAuth: () => refreshStarted.resolve() ?? refreshResult.promise });
  await add("a", createOAuthProfile(0));
  const outcome = resolve().catch((error) => error.message);
  await refreshStarted.promise;
  await clock.advance(120_000);
  expect(await outcome).toContain("120 s");
  refreshResult.resolve({ access: "late", expires: clock.now() + 1e7 });
  await expect.poll(async () => (await auth.profiles.list("main"))[0].expires).toBeGreaterThan(0);
  expect((await resolve()).apiKey).toBe("late");
});

describeEngines((engine) => {
  testAuthProfileAdapter({
    test,
    createAdapter: async () => createSqlAuthProfileAdapter((await engine.create()).open()),
  });

  test("three processes refresh a token once", async () => {
    const { add, database } = await setUp({ engine });
    await add("a", createOAuthProfile(0));
    const log = join(createTempDirectory(), "refreshes");
    // Each process prints a line when it has read the stale token. The refresh completes only after all have.
    const source = `
      import { appendFileSync } from "node:fs";
      import { text } from "node:stream/consumers";
      import { createLeases } from "@oc/lease";
      import { createModelAuth } from "@oc/model-auth";
      import { openDatabase } from "@oc/test-kit/open";
      const db = openDatabase(process.argv[1]);
      const leases = createLeases({ db });
      const locks = { withLock: (...args) => (console.log("stale"), leases.withLock(...args)) };
      const auth = createModelAuth({ db, locks, config: { current: () => ({}) } });
      auth.providers.register({ id: "openai", async refreshOAuth({ refresh }) {
        appendFileSync(process.argv[2], refresh);
        await text(process.stdin);
        return { access: "new-access", refresh: "new-refresh", expires: Date.now() + 1e7 };
      } });
      const ask = () => auth.forPlugin().resolveApiKeyForProvider({ provider: "openai" });
      console.log((await Promise.all([ask(), ask()])).map(({ apiKey }) => apiKey).join());
      await leases.close();
      await db.close();`;
    const hosts = [1, 2, 3].map(() =>
      startNode(["--input-type=module", "-e", source, database.location, log], { cwd: repositoryRoot }),
    );
    await expect
      .poll(() => hosts.map(({ output }) => output.stdout + output.stderr).join(""))
      .toBe("stale\n".repeat(3));
    for (const { child } of hosts) child.stdin.end();
    for (const { exited } of hosts)
      expect(await exited).toMatchObject({ code: 0, stdout: "stale\nnew-access,new-access\n" });
    expect(readFileSync(log, "utf8")).toBe("old-refresh");
  });
});

test.each(["fast", "OpenAI/m", "m@other:profile"])("accepts the reference %s", async (model) => {
  const { auth } = await setUp({ env: { OPENAI_API_KEY: "k", ANTHROPIC_API_KEY: "not this" } });
  const cfg = { agents: { defaults: { model: "openai/own", models: { "openai/m": { alias: "Fast" } } } } };
  auth.providers.register({
    id: "openai",
    prepareRuntimeAuth: ({ apiKey, modelId }) => ({ apiKey: apiKey + modelId }),
  });
  expect((await auth.forPlugin().getRuntimeAuthForModel({ model, cfg })).apiKey).toBe("km");
});
