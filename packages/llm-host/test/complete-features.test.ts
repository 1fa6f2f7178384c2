import { readdirSync } from "node:fs";
import { createManualClock } from "@oc/core";
import { complete, createLlm } from "@oc/providers";
import {
  createTempDirectory,
  formatChatChunk,
  runNode,
  startModelServer,
  startStrictVendors,
  VENDOR_IDS,
} from "@oc/test-kit";
import * as v from "valibot";
import { describe, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { messages, openRuntime } from "./setup.ts";

const triage = v.object({ priority: v.picklist(["high", "low"]) });
const triageJson = {
  type: "object",
  properties: { priority: { type: "string", enum: ["high", "low"] } },
  required: ["priority"],
  additionalProperties: false,
};
const image = { type: "image", mimeType: "image/png", data: Buffer.from("not really a PNG") };

const streamChunks =
  (chunks, finishReason = "stop") =>
  (response) =>
    response.end(chunks.map((content) => formatChatChunk({ content })).join("") + formatChatChunk({}, finishReason));
const createErrorReply = (status, headers?) => (response) => response.writeHead(status, headers).end("{}");

async function setUp(script, options = {}) {
  const server = await startModelServer(...script);
  return { ...openRuntime(server.config, options), requests: server.requests };
}

describe.for(VENDOR_IDS)("%s", (vendor) => {
  async function setUpVendor(...actions) {
    const vendors = await startStrictVendors((request) => {
      const action = actions.shift();
      // Anthropic's models without native structured output are forced to call a tool.
      const isToolForced = action.text && request.tools[0]?.name === "json";
      return isToolForced
        ? { toolCalls: [{ id: "toolu_1", name: "json", arguments: JSON.parse(action.text) }] }
        : action;
    });
    const llm = createLlm({ model: `${vendor}/model`, env: {}, ...vendors.providers[vendor] });
    onTestFinished(llm.close);
    return { llm, requests: vendors.requests };
  }

  test("sends schema as the response format, and returns the validated output", async () => {
    const { llm, requests } = await setUpVendor({ text: '{"priority":"high"}' });
    expect(await llm.complete({ messages, schema: triage })).toMatchObject({
      output: { priority: "high" },
      stopReason: "stop",
    });
    const { body } = requests[0];
    const sentSchema =
      body.response_format?.json_schema.schema ??
      body.text?.format.schema ??
      body.generationConfig?.responseJsonSchema ??
      body.format ??
      body.tools[0].input_schema;
    expect(sentSchema).toEqual(triageJson);
  });

  test("streams the reply to an image", async () => {
    const { llm, requests } = await setUpVendor({ text: "A cat" });
    const stream = llm.stream({ messages: [{ role: "user", content: [{ type: "text", text: "What?" }, image] }] });
    expect((await Array.fromAsync(stream)).join("")).toBe("A cat");
    expect(await stream.result).toMatchObject({ text: "A cat" });
    expect(JSON.stringify(requests[0].body)).toContain(image.data.toString("base64"));
  });

  test("reports retryAfterMs, and retries only with maxRetries", async () => {
    const createRateLimit = (seconds) => ({ status: 429, headers: { "retry-after": seconds } });
    const { llm } = await setUpVendor(createRateLimit("7"), createRateLimit("0"), { text: "ok" });
    await expect(llm.complete({ messages })).rejects.toMatchObject({ reason: "rate_limit", retryAfterMs: 7000 });
    expect(await llm.complete({ messages, maxRetries: 1 })).toMatchObject({ text: "ok" });
  });
});

describe("schema", () => {
  test.for([
    ["valibot", triage, '{"priority":"low"}', { priority: "low" }, true],
    ["a transform", z.object({ n: z.string().transform(Number) }), '{"n":"2"}', { n: 2 }, true],
    ["an optional property", v.object({ n: v.optional(v.number(), 3) }), "{}", { n: 3 }, false],
    ["a record", z.record(z.string(), z.number()), '{"a":1}', { a: 1 }, false],
    ["an array", v.array(triage), '{"value":[{"priority":"low"}]}', [{ priority: "low" }], true],
    ["a JSON Schema, in a code fence", triageJson, '```json\n{"priority":"low"}\n```', { priority: "low" }, true],
  ])("%s", async ([, schema, reply, output, isStrict]) => {
    const { llm, requests } = await setUp([reply]);
    expect((await llm.complete({ messages, schema })).output).toEqual(output);
    expect(requests[0].body.response_format.json_schema).toMatchObject({
      strict: isStrict,
      schema: { type: "object" },
    });
    expect(requests[0].body).not.toHaveProperty("strictJsonSchema");
  });

  test("the references of a wrapped recursive schema still resolve", async () => {
    const { llm, requests } = await setUp(['{"value":[[]]}']);
    expect((await llm.complete({ messages, schema: { type: "array", items: { $ref: "#" } } })).output).toEqual([[]]);
    expect(requests[0].body.response_format.json_schema.schema.properties.value.items).toEqual({
      $ref: "#/properties/value",
    });
  });

  test.for([
    [triage, '{"priority":"hi', "length", "Raise maxTokens"],
    [triage, "High, I think", "stop", "not JSON"],
    [triage, '{"priority":"urgent"}', "stop", "output.priority"],
    [triageJson, '{"priority":"urgent"}', "stop", "output.priority"],
  ])("rejects an invalid reply: %#", async ([schema, text, stopReason, detail]) => {
    const { llm } = await setUp([streamChunks([text], stopReason)]);
    await expect(llm.complete({ messages, schema })).rejects.toMatchObject({
      code: "LLM_OUTPUT_INVALID",
      message: expect.stringContaining(detail),
      result: { text, stopReason },
    });
  });
});

test("a truncated reply has the stopReason length", async () => {
  const { llm } = await setUp([streamChunks(['{"priority":"hi'], "length")]);
  expect(await llm.complete({ messages })).toMatchObject({ text: '{"priority":"hi', stopReason: "length" });
});

test.for([
  [{ schema: "object" }, "schema is invalid"],
  [{ schema: { type: "no-such-type" } }, "schema is invalid"],
  [{ schema: { "~standard": { vendor: "other", validate() {} } } }, "other has no conversion"],
  [{ schema: triage, responseFormat: { type: "json_object" } }, "not both"],
  [{ maxRetries: -1 }, "maxRetries"],
  [{ messages: [{ role: "user", content: [{ ...image, data: "https://example.com/a.png" }] }] }, "content[0]"],
  [{ messages: [{ role: "system", content: [image] }] }, "messages[0]"],
])("rejects invalid input before any request: %#", async ([params, detail]) => {
  const { llm, requests } = await setUp([]);
  await expect(llm.complete({ messages, ...params })).rejects.toMatchObject({
    code: "LLM_INVALID_INPUT",
    message: expect.stringContaining(detail),
  });
  expect(requests).toEqual([]);
});

test("rejects an image for a model that accepts only text", async () => {
  const { baseUrl } = await startModelServer();
  const config = { models: { providers: { mock: { baseUrl, models: [{ id: "model" }] } } } };
  await expect(
    complete({ config, model: "mock/model", messages: [{ role: "user", content: [image] }] }),
  ).rejects.toThrow("accepts no images");
});

describe("streaming", () => {
  test.for([
    "\n<think>private</think>\n\nThe answer is [1] < 2",
    "[THINK]private[/THINK]Yes. <thinking>private</thinking> No.",
    "Use the <think> tag, or `</think>`.",
  ])("the chunks equal the text of %j, wherever it is split", async (source) => {
    const sizes = [1, 2, 5, 100];
    const { llm } = await setUp(sizes.map((size) => streamChunks(source.match(new RegExp(`.{1,${size}}`, "gs")))));
    for (const _ of sizes) {
      const chunks = [];
      const { text } = await llm.complete({ messages, onText: (delta) => chunks.push(delta) });
      expect(chunks.join("")).toBe(text);
      expect(text).not.toContain("private");
    }
  });

  test("a chunk arrives before the reply ends, and leaving the loop closes the request", async () => {
    const closed = Promise.withResolvers();
    const { llm } = await setUp([
      (response) => response.on("close", closed.resolve).write(formatChatChunk({ content: "First" })),
    ]);
    const stream = llm.stream({ messages });
    for await (const chunk of stream) {
      expect(chunk).toBe("First");
      break;
    }
    await expect(stream.result).rejects.toMatchObject({ name: "AbortError" });
    await closed.promise;
  });

  test("a failure after streamed text is thrown by the iteration, and is not retried", async () => {
    const { llm, requests } = await setUp([(response) => response.end(formatChatChunk({ content: "Half" })), "Whole"]);
    await expect(Array.fromAsync(llm.stream({ messages, maxRetries: 2 }))).rejects.toMatchObject({ isTransient: true });
    expect(requests).toHaveLength(1);
  });

  test("an error in onText rejects the call", async () => {
    const { llm } = await setUp(["one two"]);
    const error = new Error("listener failed");
    function onText() {
      throw error;
    }
    await expect(llm.complete({ messages, onText })).rejects.toBe(error);
  });

  test("stream applies the override policy", async () => {
    const { llm } = await setUp([]);
    await expect(llm.stream({ messages, model: "mock/other" }).result).rejects.toMatchObject({
      code: "LLM_MODEL_OVERRIDE_DENIED",
    });
  });
});

describe("maxRetries", () => {
  test.for([
    ["a permanent failure", [createErrorReply(401)], 1],
    ["a delay over a minute", [createErrorReply(429, { "retry-after": "61" })], 1],
    ["the last retry", Array(3).fill(createErrorReply(503, { "retry-after": "0" })), 3],
  ])("rejects after %s", async ([, script, requestCount]) => {
    const { llm, requests } = await setUp([...script, "unreached"]);
    await expect(llm.complete({ messages, maxRetries: 2 })).rejects.toMatchObject({ code: "LLM_REQUEST_FAILED" });
    expect(requests).toHaveLength(requestCount);
  });

  test("waits for Retry-After, and closing the host ends the wait", async () => {
    const clock = createManualClock();
    const warnings = [];
    const logger = { ...console, warn: (message) => warnings.push(message) };
    const script = Array(2).fill(createErrorReply(429, { "retry-after": "5" }));
    const { llm, runtime, requests } = await setUp(script, { clock, logger });
    const outcome = llm.complete({ messages, maxRetries: 2 }).catch((error) => error);
    await expect.poll(() => warnings).toHaveLength(1);
    await clock.advance(4999);
    expect(requests).toHaveLength(1);
    await clock.advance(1);
    await expect.poll(() => warnings).toHaveLength(2);
    await runtime.close();
    expect(await outcome).toMatchObject({ code: "LLM_CLOSED" });
  });
});

describe("without a host", () => {
  test("one call needs no file, and lets the process exit", async () => {
    const { baseUrl, requests } = await startModelServer("Hello");
    const cwd = createTempDirectory();
    const params = JSON.stringify({ model: "local/model", baseUrl, apiKey: "my-key", messages });
    const source = `import { complete } from "${import.meta.resolve("@oc/providers")}";
      console.log((await complete(${params})).text);`;
    expect(await runNode(["--input-type=module", "--eval", source], { cwd, env: { HOME: cwd } })).toMatchObject({
      code: 0,
      stdout: "Hello\n",
    });
    expect(requests[0].headers.authorization).toBe("Bearer my-key");
    expect(readdirSync(cwd)).toEqual([]);
  });

  test("a vendor's key in env is not sent to another baseUrl", async () => {
    const { baseUrl, requests } = await startModelServer("Hello");
    await complete({ model: "openai/model", baseUrl, env: { OPENAI_API_KEY: "vendor-key" }, messages });
    expect(requests[0].headers.authorization).toBeUndefined();
  });

  test.for([
    [{ model: "openai/model" }, "missing-provider-auth"],
    [{ model: "model", apiKey: "key" }, "LLM_INVALID_INPUT"],
  ])("%j rejects with %s", async ([params, code]) => {
    await expect(complete({ ...params, env: {}, messages })).rejects.toMatchObject({ code });
  });
});
