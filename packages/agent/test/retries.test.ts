import { VENDOR_IDS } from "@oc/test-kit";
import { describe, expect, test } from "vitest";
import { plugin } from "./setup.ts";
import { createCall, setUpVendors } from "./vendor-setup.ts";

const createRateLimit = (retryAfter) => ({ status: 429, headers: { "retry-after": retryAfter } });
const waitForDelivery = () => new Promise((resolve) => setTimeout(resolve, 15));

describe.each(VENDOR_IDS)("%s", (vendor) => {
  test("retries each kind of transient failure after a tool call, which runs once", async () => {
    const statuses = [408, 409, 429, 500, 503, 529].map((status) => ({ status }));
    const script = [];
    const { getReply, addTool, delaysMs } = await setUpVendors(vendor, script);
    const calls = addTool("pay");
    const faults = [...statuses, { fault: "reset" }, { fault: "cut" }, { text: "" }, { text: " \n" }];
    for (const fault of faults) {
      script.push(createCall("pay"), fault, { text: "paid" });
      expect(await getReply(), JSON.stringify(fault)).toBe("paid");
    }
    expect(calls).toHaveLength(faults.length);
    expect(delaysMs).toHaveLength(faults.length);
    expect(Math.max(...delaysMs)).toBeLessThan(1000);
  });

  test("keepalives reset the idle timeout, up to 5 times its length", async () => {
    const stream = Promise.withResolvers();
    const script = [(response, { keepalive }) => stream.resolve(() => response.write(keepalive))];
    const { getReply, clock, delaysMs } = await setUpVendors(vendor, script, { provider: { timeoutSeconds: 10 } });
    const reply = getReply();
    const sendKeepalive = await stream.promise;
    for (let step = 0; step < 6; step++) {
      sendKeepalive();
      await waitForDelivery();
      await clock.advance(8000);
    }
    sendKeepalive();
    await waitForDelivery();
    expect(delaysMs).toEqual([]);
    await clock.advance(2000);
    expect(await reply).toBe("ok");
  });
});

test("retries a stalled request", async () => {
  const { getReply, clock, requests } = await setUpVendors("chat", [() => {}]);
  const reply = getReply();
  await expect.poll(() => requests.length).toBe(1);
  await clock.advance(300_000);
  expect(await reply).toBe("ok");
});

test.each([
  [{ status: 400 }, 1],
  [{ status: 401 }, 1],
  [{ status: 503 }, 6],
  [{ status: 429 }, 8],
  [{ text: "" }, 3],
  [createRateLimit("3000"), 1],
])("a persistent %j fails after %i requests", async (action, requestCount) => {
  const { runAgent, requests } = await setUpVendors("chat", () => action);
  await expect(runAgent()).rejects.toMatchObject({ name: "FailoverError", status: action.status });
  expect(requests).toHaveLength(requestCount);
});

test("each model call of a turn has its own retries", async () => {
  const outage = Array(4).fill({ status: 503 });
  const { getReply, addTool } = await setUpVendors("chat", [...outage, createCall("pay"), ...outage]);
  addTool("pay");
  expect(await getReply()).toBe("ok");
});

test("NO_REPLY is not a failure", async () => {
  const { runAgent, requests } = await setUpVendors("chat", [{ text: "NO_REPLY" }]);
  expect((await runAgent()).payloads).toEqual([]);
  expect(requests).toHaveLength(1);
});

const withFallback = { defaults: { model: { primary: "chat/model", fallbacks: ["google/model"] } } };

test.each([{ status: 503 }, { text: "" }])("after %j the fallback is asked without a delay", async (action) => {
  const { runAgent, delaysMs } = await setUpVendors("chat", [action], withFallback);
  expect((await runAgent()).meta.agentMeta.provider).toBe("google");
  expect(delaysMs).toEqual([]);
});

test("the primary model is retried if the fallback fails permanently", async () => {
  const { runAgent } = await setUpVendors("chat", [{ status: 503 }, { status: 401 }], withFallback);
  expect((await runAgent()).meta.agentMeta.provider).toBe("chat");
});

test("later turns use the fallback while Retry-After lasts", async () => {
  const { runAgent, requests, clock } = await setUpVendors("chat", [createRateLimit("30")], withFallback);
  await runAgent();
  await runAgent();
  await clock.advance(30_000);
  await runAgent();
  expect(requests.map(({ vendor }) => vendor)).toEqual(["chat", "google", "google", "chat"]);
});

test.each([
  createRateLimit("30"),
  { status: 503, headers: { "retry-after-ms": "30000", "retry-after": "1" } },
  { status: 429, headers: { date: "Tue, 01 Jan 2030 00:00:00 GMT", "retry-after": "Tue, 01 Jan 2030 00:00:30 GMT" } },
  (response) => response.writeHead(429).end('{"error":{"details":[{"retryDelay": "30s"}]}}'),
])("waits for the delay that the server requests (%#)", async (action) => {
  const { getReply, delaysMs } = await setUpVendors("chat", [action]);
  expect(await getReply()).toBe("ok");
  expect(delaysMs).toEqual([30_000]);
});

test("a backlog shares one cooldown, delays no other model, and is answered", async () => {
  let isLimited = true;
  const respond = ({ vendor }) => (isLimited && vendor === "chat" ? createRateLimit("30") : { text: "ok" });
  const options = { skipsBackoff: false, defaults: { maxConcurrent: 4 } };
  const { getReply, requests, delaysMs, clock } = await setUpVendors("chat", respond, options);
  const replies = Array.from({ length: 100 }, (_, index) => getReply({ sessionId: `s${index}` }));
  await expect.poll(() => delaysMs.length, { timeout: 20_000 }).toBe(100);
  expect(requests.length).toBeLessThanOrEqual(4);
  expect(await getReply({ provider: "google", model: "model" })).toBe("ok");
  isLimited = false;
  await clock.advance(30_000);
  expect(await Promise.all(replies)).toEqual(Array(100).fill("ok"));
});

test("an abort ends a backoff", async () => {
  const { runtime, runAgent, delaysMs, requests } = await setUpVendors("chat", [createRateLimit("30")], {
    skipsBackoff: false,
  });
  const result = runAgent();
  await expect.poll(() => delaysMs).toEqual([30_000]);
  runtime.agent.abort({ sessionKey: "agent:main:s" });
  expect((await result).meta.stopReason).toBe("aborted");
  expect(requests).toHaveLength(1);
});

describe("a harness that returns no text", () => {
  async function runHarness(result) {
    const { runtime, getReply } = await setUpVendors("chat", [], withFallback);
    runtime.agent.harnesses.registerHarness(plugin, {
      id: "h",
      supports: ({ provider }) => ({ supported: provider === "chat" }),
      runAttempt: async () => ({ terminal: { kind: "ok" }, assistantTexts: [], ...result }),
    });
    return getReply();
  }

  test("is followed by the fallback", async () => {
    expect(await runHarness({})).toBe("ok");
    expect(await runHarness({ assistantTexts: ["<think>Hm</think>"] })).toBe("ok");
  });

  test("fails the turn if it has called a tool", async () => {
    await expect(runHarness({ toolMetas: [{}] })).rejects.toMatchObject({ code: "AGENT_HARNESS_FAILED" });
  });

  test("succeeds if it has sent its reply itself", async () => {
    expect(await runHarness({ didSendViaMessagingTool: true })).toBeUndefined();
  });
});
