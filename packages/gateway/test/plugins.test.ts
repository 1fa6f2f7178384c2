import { request as httpRequest } from "node:http";
import { buffer } from "node:stream/consumers";
import { createManualClock } from "@oc/core";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, runNode } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { startHost, TOKEN } from "./fixture.ts";

const write = { scope: "operator.write" };

test("a trusted plugin calls methods with exactly operator.write", async () => {
  const clock = createManualClock();
  const { load, call } = await startHost({ clock });
  const { api, report } = await load(
    "a",
    (api) => {
      api.registerGatewayMethod("who", ({ client }) => [client.pluginId, client.connect.scopes], write);
      api.registerGatewayMethod("nested", () => api.runtime.gateway.request("who"));
      api.registerGatewayMethod("config.peek", () => 1, write);
      api.registerGatewayMethod("twice", ({ respond }) => [respond(true, 1), respond(true, 2)], write);
      api.registerGatewayMethod("throws", () => Promise.reject(new Error("broken")), write);
      api.registerGatewayMethod(
        "busy",
        ({ respond }) => respond(false, null, { code: "BUSY", message: "later", retryable: true, retryAfterMs: 5 }),
        write,
      );
      api.registerGatewayMethod("silent", () => {}, write);
      api.registerGatewayMethod("slow", () => new Promise(() => {}), write);
      api.registerGatewayMethod("health", () => 1);
    },
    { trusted: true },
  );
  const { request, isAvailable } = api.runtime.gateway;

  expect(report.warnings).toEqual([expect.stringContaining("health is already registered")]);
  expect(await isAvailable()).toBe(true);
  expect(await call("nested")).toEqual(["a", ["operator.write"]]);
  expect(await request("twice")).toBe(1);
  for (const method of ["nested", "config.peek", "missing"]) {
    await expect(request(method, {}, { scopes: ["operator.admin"] })).rejects.toMatchObject({
      code: "FORBIDDEN",
      message: "missing scope: operator.admin",
    });
  }
  await expect(request("throws")).rejects.toMatchObject({
    name: "GatewayClientRequestError",
    gatewayCode: "UNAVAILABLE",
    message: "broken",
    retryable: false,
  });
  await expect(request("busy")).rejects.toMatchObject({ code: "BUSY", retryable: true, retryAfterMs: 5 });
  await expect(request("silent")).rejects.toThrow("without a response");
  const slow = request("slow", {}, { timeoutMs: 50 }).catch((error) => error);
  await clock.advance(50);
  expect(await slow).toMatchObject({ code: "UNAVAILABLE", message: expect.stringContaining("timeout") });

  const other = (await load("b")).api.runtime.gateway;
  expect(await other.isAvailable()).toBe(true);
  await expect(other.request("health")).rejects.toThrow("plugins.entries.b.trusted");
});

test("without a gateway, requests reject", async () => {
  const runtime = createRuntime({ stateDir: createTempDirectory(), env: {} });
  const { gateway } = runtime.forPlugin({ id: "a", trusted: true });
  expect(await gateway.isAvailable()).toBe(false);
  await expect(gateway.request("health")).rejects.toMatchObject({ code: "UNAVAILABLE" });
  await runtime.close();
});

test("a host with no gateway block loads neither ws nor node:http", async () => {
  const program = `
    const host = await (await import(${JSON.stringify(new URL("../../host/src/index.ts", import.meta.url))})).createHost();
    await host.start();
    console.log(host.gatewayPort(), process.moduleLoadList.includes("NativeModule http"));
    await host.close();`;
  const { stdout } = await runNode(["--input-type=module", "-e", program], {
    env: { OPENCLAW_STATE_DIR: createTempDirectory() },
  });
  expect(stdout).toBe("undefined false\n");
});

test("HTTP requests go to the closest route, then to handlers", async () => {
  const { load, http, host } = await startHost();
  const createHandler = (text) => (req, res) => res.end(`${text} ${req.url}`);
  const { report } = await load("a", (api) => {
    api.registerHttpRoute({ path: "/hook", auth: "plugin", match: "prefix", handler: createHandler("prefix") });
    api.registerHttpRoute({
      path: "/hook/echo",
      auth: "plugin",
      handler: (req, res) => req.method === "POST" && req.pipe(res),
    });
    api.registerHttpRoute({ path: "/hook/inner", auth: "gateway", handler: createHandler("clash") });
    api.registerHttpRoute({ path: "/private", auth: "gateway", handler: createHandler("private") });
    api.registerHttpRoute({ path: "/broken", auth: "plugin", handler: () => Promise.reject(new Error("secret")) });
    api.registerHttpHandler(async (req, res) => req.url === "/old" && Boolean(res.end("handler")));
  });
  const get = async (path, init) => {
    const response = await fetch(http + path, init);
    return response.ok ? response.text() : response.status;
  };

  expect(report.warnings).toEqual([expect.stringContaining("auth differs")]);
  expect(await get("/hook/echo", { method: "POST", body: "ping" })).toBe("ping");
  expect(await get("/hook/echo?a=1")).toBe("prefix /hook/echo?a=1");
  expect(await Promise.all(["/hooked", "/old", "/broken", "/private", "//private/"].map((path) => get(path)))).toEqual([
    404,
    "handler",
    500,
    401,
    401,
  ]);
  expect(await get("/private", { headers: { authorization: `Bearer ${TOKEN}` } })).toBe("private /private");
  expect(await get("/hook", { headers: { origin: "https://example.com" } })).toBe(403);

  const add = (id, text) =>
    host.runtime.gateway.registerHttpRoute(
      { id },
      { path: "/late", auth: "plugin", replaceExisting: true, handler: createHandler(text) },
    );
  const first = add("a", "first");
  const second = add("a", "second");
  expect(() => add("b", "third")).toThrow("already registered by the plugin a");
  first.remove();
  expect(await get("/late")).toBe("second /late");
  second.remove();
  expect(await get("/late")).toBe(404);
});

test("a chunked body fails past 25 MiB, and is never read as complete", async () => {
  const { load, http } = await startHost();
  const outcomes = [];
  const handler = async (req, res) => {
    outcomes.push(
      await buffer(req).then(
        ({ length }) => length,
        () => "aborted",
      ),
    );
    res.writeHead(200).end();
  };
  await load("a", (api) => api.registerHttpRoute({ path: "/in", auth: "plugin", handler }));
  const post = (size) =>
    new Promise((resolve, reject) => {
      const req = httpRequest(`${http}/in`, { method: "POST" }, (res) => resolve(res.resume().statusCode));
      req.on("error", reject).write(Buffer.alloc(size));
      req.end();
    });
  const limit = 25 * 1024 * 1024;
  expect(await post(limit + 1)).toBe(413);
  expect(await post(limit)).toBe(200);
  expect(outcomes).toEqual(["aborted", limit]);
});

test("a service's events reach the connections that have their scope", async () => {
  const { load, connect } = await startHost();
  const reader = await connect({ scopes: ["operator.read"] });
  const writer = await connect({ scopes: ["operator.write"] });
  const context = Promise.withResolvers();
  await load("a", (api) => api.registerService({ id: "s", start: context.resolve }));
  const events = (await context.promise).gatewayEvents;
  events.emit("private", 1, write);
  events.emit("changed", 2, { scope: "operator.read" });
  await vi.waitFor(() => expect([reader.events.length, writer.events.length]).toEqual([1, 2]));
  expect(reader.events).toEqual([{ event: "plugin.a.changed", payload: 2 }]);
  expect(() => events.emit("a.b", 1, write)).toThrow("one word");
  expect(() => events.emit("changed", 1)).toThrow("needs a scope");
});
