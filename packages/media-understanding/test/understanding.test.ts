import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createManualClock } from "@oc/core";
import { renderQrPngBase64 } from "@oc/media";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, findExecutable, reportMissingExecutable } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const png = Buffer.from(await renderQrPngBase64("hello"), "base64");
const createConfig = (list, overrides = {}) => ({ tools: { media: { models: list, ...overrides } } });
const resolveAuth = () => ({ kind: "none", source: "test" });

/** Creates a runtime with no network, whose models return the next of `replies`. */
function createFixture(providers = [], { replies = [], ...options } = {}) {
  const directory = createTempDirectory({
    "a.png": png,
    "wrong.txt": png,
    "a.pdf": "%PDF-1.4",
    "a.wav": Buffer.alloc(2000),
    "tiny.wav": "x",
  });
  const requests = [];
  const clock = createManualClock();
  const transport = async (endpoint, request) => {
    requests.push({ ...endpoint, ...request });
    return { content: [{ type: "text", text: replies.shift() }], stopReason: "stop", usage: {} };
  };
  const fetch = () => Promise.reject(new Error("No network"));
  const runtime = createRuntime({
    stateDir: directory,
    env: { PATH: process.env.PATH },
    clock,
    fetch,
    adapters: { transports: { "openai-completions": transport } },
    ...options,
  });
  onTestFinished(runtime.close);
  providers.forEach(runtime.mediaUnderstanding.register);
  return { ...runtime.mediaUnderstanding.forPlugin(), getPath: (name) => join(directory, name), requests, clock };
}

function createFakeProvider(id, respond, overrides = {}) {
  const calls = [];
  const method = async (call) => ({ text: await respond(call, calls.push(call)) });
  return {
    id,
    capabilities: ["image", "audio"],
    describeImage: method,
    transcribeAudio: method,
    resolveAuth,
    calls,
    ...overrides,
  };
}
const createFailingProvider = (id) => createFakeProvider(id, () => Promise.reject(new Error(`${id} broke`)));

test("continues past skips and failures to the first result, and truncates it", async () => {
  const good = createFakeProvider("good", () => "  ab😀cd ");
  const { describeImageFile, getPath } = createFixture([
    good,
    createFailingProvider("a"),
    createFailingProvider("b"),
    createFakeProvider("mute", () => ""),
  ]);
  const describe = (list, name = "a.png") =>
    describeImageFile({ filePath: getPath(name), cfg: createConfig(list, { image: { maxChars: 3 } }) });
  const result = await describe([
    { provider: "good", maxBytes: 9 },
    { provider: "a" },
    { provider: "b", capabilities: ["audio"] },
    { provider: "GOOD", model: "m" },
  ]);
  expect(result).toMatchObject({ text: "ab", output: { kind: "image.description", provider: "good", model: "m" } });
  expect(result.decision.attachments[0].attempts.map(({ outcome }) => outcome)).toEqual([
    "skipped",
    "failed",
    "success",
  ]);
  expect(good.calls).toMatchObject([
    { mime: "image/png", fileName: "a.png", timeoutMs: 60_000, agentDir: getPath("agents/main/agent") },
  ]);
  expect(await describe([{ provider: "mute" }, { provider: "good" }])).toMatchObject({
    text: undefined,
    provider: "mute",
  });
  await expect(describe([{ provider: "a" }, { provider: "b" }])).rejects.toThrow("a broke");
  expect((await describe([{ provider: "good" }], "gone.png")).decision.outcome).toBe("skipped");
});

test("finds the capability, and calls no provider for the wrong kind of file", async () => {
  const good = createFakeProvider("good", () => "said");
  const { runFile, transcribeAudioFile, getPath } = createFixture([good]);
  expect(await runFile({ filePath: getPath("a.pdf") })).toEqual({ text: undefined });
  const getOutcome = async (name, cfg?) =>
    (await transcribeAudioFile({ filePath: getPath(name), cfg })).decision.outcome;
  expect(await getOutcome("a.png")).toBe("no-attachment");
  expect(await getOutcome("tiny.wav")).toBe("skipped");
  expect(await getOutcome("a.wav", createConfig([], { audio: { enabled: false } }))).toBe("disabled");
  expect(good.calls).toEqual([]);
  expect((await runFile({ filePath: getPath("wrong.txt") })).output.kind).toBe("image.description");
});

test("audio gets its key, language and prompt, and a timeout falls back", async () => {
  const good = createFakeProvider("good", () => "said");
  const { transcribeAudioFile, getPath, clock } = createFixture([
    good,
    createFakeProvider("slow", () => new Promise(() => clock.advance(60_000))),
    createFakeProvider("leaky", ({ apiKey }) => Promise.reject(new Error(`bad ${apiKey}`))),
  ]);
  const filePath = getPath("a.wav");
  const keys = { models: { providers: { good: { apiKey: "k" }, leaky: { apiKey: "hunter2" } } } };
  await transcribeAudioFile({
    filePath,
    cfg: createConfig([{ provider: "slow" }, { provider: "good", language: "en" }]),
    language: "de",
  });
  await transcribeAudioFile({ filePath, cfg: { ...keys, ...createConfig([{ provider: "good" }]) } });
  expect(good.calls).toMatchObject([
    { auth: { kind: "none" }, language: "de", prompt: undefined },
    { apiKey: "k", prompt: "Transcribe the audio." },
  ]);
  await expect(
    transcribeAudioFile({ filePath, cfg: { ...keys, ...createConfig([{ provider: "leaky" }]) } }),
  ).rejects.toThrow("bad ***");
});

const local = {
  models: {
    providers: {
      local: { baseUrl: "http://127.0.0.1:1/v1", models: [{ id: "blind" }, { id: "eye", input: ["text", "image"] }] },
    },
  },
};

test("any configured model with image input describes images, unless the active model has image input", async () => {
  const { describeImageFile, describeImageFileWithModel, getPath, requests } = createFixture([], {
    replies: ["one", "two", "x".repeat(600)],
  });
  const request = { filePath: getPath("a.png"), cfg: local };
  expect((await describeImageFile({ filePath: getPath("a.png") })).decision.outcome).toBe("skipped");
  expect(
    (await describeImageFile({ ...request, activeModel: { provider: "local", model: "eye" } })).decision.outcome,
  ).toBe("skipped");
  expect(await describeImageFile({ ...request, activeModel: { provider: "local", model: "blind" } })).toMatchObject({
    text: "one",
    model: "eye",
  });
  expect(requests[0].messages[0].content[1]).toEqual({
    type: "image",
    data: png.toString("base64"),
    mimeType: "image/png",
  });
  const imageModel = { primary: "local/blind", fallbacks: ["local/eye"] };
  const { decision } = await describeImageFile({ ...request, cfg: { ...local, agents: { defaults: { imageModel } } } });
  expect(decision.attachments[0].attempts).toMatchObject([
    { reason: expect.stringContaining("does not accept images") },
    { outcome: "success" },
  ]);
  expect(
    (await describeImageFileWithModel({ ...request, provider: "local", model: "eye", prompt: "p" })).text,
  ).toHaveLength(600);
});

test.each([
  ["too large", Buffer.concat([png, Buffer.alloc(4 * 2 ** 20)]), "a.png"],
  ["of a rare type", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "a.svg"],
])("a model is sent a JPEG of an image that is %s for vendors", async (_, bytes, name) => {
  const { describeImageFile, requests } = createFixture([], { replies: ["one"] });
  await describeImageFile({ filePath: join(createTempDirectory({ [name]: bytes }), name), cfg: local });
  expect(requests[0].messages[0].content[1]).toMatchObject({
    mimeType: "image/jpeg",
    data: expect.stringMatching(/^\/9j/),
  });
});

test("structured extraction is checked against its schema", async () => {
  const { extractStructuredWithModel: extract } = createFixture([createFakeProvider("plain", () => "")], {
    replies: ['```json\n{"n":1}\n```', '{"n":"1"}', "No"],
  });
  const jsonSchema = { type: "object", properties: { n: { type: "number" } } };
  const request = {
    cfg: local,
    provider: "local",
    model: "eye",
    instructions: "Count",
    input: [{ type: "image", buffer: png }],
    jsonSchema,
  };
  expect(await extract(request)).toMatchObject({
    parsed: { n: 1 },
    contentType: "json",
    provider: "local",
    model: "eye",
  });
  await expect(extract(request)).rejects.toThrow("response.n must be number");
  await expect(extract(request)).rejects.toThrow("not JSON");
  await expect(extract({ ...request, input: [{ type: "text", text: "x" }] })).rejects.toThrow("at least one image");
  await expect(extract({ ...request, provider: "plain" })).rejects.toMatchObject({ code: "UNDERSTANDING_UNSUPPORTED" });
});

test("a URL passes the guard, and a command gets a copy and its arguments as text", async () => {
  const server = createServer((_, response) => response.end(png));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const { describeImageFile, getPath } = createFixture([], { fetch: undefined });
  const args = [
    "-p",
    "fs.statSync(process.argv[1]).size + process.argv[2]",
    "{{MediaPath}}",
    " {{Prompt}} {{MaxChars}}",
  ];
  const { tools } = createConfig([{ type: "cli", capabilities: ["image"], command: process.execPath, args }]);
  const request = { filePath: `http://127.0.0.1:${server.address().port}/a.png`, prompt: "$(x) {{Language}}" };
  await expect(describeImageFile({ ...request, cfg: { tools } })).rejects.toThrow("private");
  const cfg = { tools: { ...tools, web: { fetch: { ssrfPolicy: { allowedHostnames: ["127.0.0.1"] } } } } };
  expect((await describeImageFile({ ...request, cfg })).text).toBe(`${png.length} $(x) {{Language}} 500`);
  expect(readdirSync(getPath("tmp"))).toEqual([]);
});

const [flite, pocketsphinx] = ["flite", "pocketsphinx_continuous"].map((name) => findExecutable(name));
if (!flite || !pocketsphinx)
  reportMissingExecutable("flite or pocketsphinx", "apt-get install flite pocketsphinx pocketsphinx-en-us");

test.runIf(flite && pocketsphinx)(
  "a cli entry transcribes flite's speech with pocketsphinx",
  async () => {
    const { transcribeAudioFile, getPath } = createFixture();
    execFileSync(flite, ["-voice", "rms", "-t", "good morning everyone", "-o", getPath("my speech.wav")]);
    const cfg = createConfig([
      { type: "cli", capabilities: ["audio"], command: pocketsphinx, args: ["-infile", "{{AttachmentPath}}"] },
    ]);
    expect((await transcribeAudioFile({ filePath: getPath("my speech.wav"), cfg })).text).toBe("good morning everyone");
  },
  30_000,
);
