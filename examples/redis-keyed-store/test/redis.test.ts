import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createHost } from "@oc/host";
import { testKeyedStoreAdapter } from "@oc/keyed-store/conformance";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, findExecutable, findFreePort, reportMissingExecutable } from "@oc/test-kit";
import { createClient, type RedisClientType } from "@redis/client";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { createRedisKeyedAdapter } from "../src/index.ts";

const executable = findExecutable("redis-server");
if (!executable) reportMissingExecutable("redis-server", "apt-get install redis-server");

describe.skipIf(!executable)("on a real Redis", () => {
  let server: ChildProcess;
  let redis: RedisClientType;
  let url: string;
  const options = { namespace: "test", maxEntries: 10 };
  const createRedisRuntime = (client = redis) =>
    createRuntime({
      stateDir: createTempDirectory(),
      env: {},
      adapters: { keyedStore: createRedisKeyedAdapter(client) },
    });
  const openStore = (runtime) => runtime.forPlugin({ id: "plugin" }).state.openKeyedStore(options);

  beforeAll(async () => {
    const port = await findFreePort();
    server = spawn(executable, ["--bind", "127.0.0.1", "--port", `${port}`, "--save", ""], { stdio: "ignore" });
    url = `redis://127.0.0.1:${port}`;
    // The client retries until the server listens.
    redis = await createClient({ url, socket: { reconnectStrategy: 20 } })
      .on("error", () => {})
      .connect();
  });
  beforeEach(async () => {
    await redis.flushAll();
  });
  afterAll(async () => {
    redis?.destroy();
    server.kill("SIGKILL");
    await once(server, "close");
  });

  testKeyedStoreAdapter({ test, createAdapter: () => createRedisKeyedAdapter(redis) });

  test("two hosts share their plugins' entries through Redis", async () => {
    const directory = createTempDirectory({
      "openclaw.plugin.json": { id: "plugin", configSchema: { type: "object" } },
      "index.js": `export default { register(api) {
        const store = api.runtime.state.openKeyedStore(${JSON.stringify(options)});
        api.registerService({ id: "count", start: () => store.update("starts", (n = 0) => n + 1) });
      } };`,
    });
    for (const stateDir of [createTempDirectory(), createTempDirectory()]) {
      const host = await createHost({ stateDir, env: {}, adapters: { keyedStore: createRedisKeyedAdapter(redis) } });
      await host.load(join(directory, "index.js"));
      await host.start();
      await host.close();
    }
    expect(await redis.hGet("oc:{plugin}:entries", "test/starts")).toMatch(/ 2$/);
  });

  test("closing the runtime finishes writes that were not awaited", async () => {
    const client = await createClient({ url }).connect();
    const runtime = createRedisRuntime(client);
    const store = openStore(runtime);
    const writes = Promise.allSettled([1, 2, 3, 4, 5].map(() => store.update("n", (n = 0) => n + 1)));
    await runtime.close();
    client.destroy();
    await writes;

    const nextRuntime = createRedisRuntime();
    expect(await openStore(nextRuntime).lookup("n")).toBe(5);
    await nextRuntime.close();
  });

  test("a write that Redis rejects has an error code, and keeps the old value", async () => {
    const runtime = createRedisRuntime();
    const store = openStore(runtime);
    await store.register("a/1/b", "old");
    await redis.configSet("maxmemory", "1");
    const writeError = await store.register("a/1/b", "new").catch((error) => error);
    await redis.configSet("maxmemory", "0");
    expect(writeError).toMatchObject({ code: "PLUGIN_STATE_WRITE_FAILED" });
    expect(await store.entries()).toMatchObject([{ key: "a/1/b", value: "old" }]);
    await runtime.close();
  });
});
