import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createManualClock } from "@oc/core";
import { renderQrPngBase64 } from "@oc/media";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, findExecutable, reportMissingExecutable } from "@oc/test-kit";
import { getResponse, HttpResponse, http } from "msw";
import { describe, expect, onTestFinished, test } from "vitest";

const KEY = "hunter2-key";
const PNG = await renderQrPngBase64("hello");
const MP4 = Buffer.from("\0\0\0\x18ftypisom\0\0\0\0isommp42");
const GEMINI = "https://generativelanguage.googleapis.com/v1beta/models";
const image = { buffer: Buffer.from(PNG, "base64"), mimeType: "image/png" };
const createJsonResponse = (body, status = 200) => HttpResponse.json(body, { status });
const createAudioResponse = (text) => new HttpResponse(text, { headers: { "content-type": "audio/mpeg" } });
const createGeminiResponse = (parts, finishReason = "STOP") =>
  createJsonResponse({ candidates: [{ content: { role: "model", parts }, finishReason }] });
const requireSuccess = (result) => (result.success ? result : Promise.reject(new Error(result.error)));

/** The runtime's only `fetch` calls msw's handler, and never the network. */
function setUp(env, ...script) {
  const requests = [];
  const handler = http.all(/./, async ({ request }) => {
    const isForm = request.headers.get("content-type")?.startsWith("multipart");
    const body = isForm ? Object.fromEntries(await request.formData()) : request.body && (await request.json());
    requests.push({ url: request.url, headers: Object.fromEntries(request.headers), body });
    return script.shift();
  });
  const fetch = async (url, init) =>
    (await getResponse([handler], new Request(url, init))) ?? Promise.reject(new Error(`Unexpected ${url}`));
  const clock = createManualClock();
  const stateDir = createTempDirectory({ "a.wav": Buffer.alloc(2000), "a.mp4": MP4 });
  const runtime = createRuntime({ stateDir, env, fetch, clock });
  onTestFinished(runtime.close);
  return { ...runtime.forPlugin({ id: "plugin" }), requests, clock, getPath: (name) => join(stateDir, name) };
}

const openai = { env: { OPENAI_API_KEY: KEY }, headers: { authorization: `Bearer ${KEY}` } };
const google = { env: { GEMINI_API_KEY: KEY }, headers: { "x-goog-api-key": KEY } };
const elevenlabs = { env: { ELEVENLABS_API_KEY: KEY }, headers: { "xi-api-key": KEY } };
const createSpeechCall =
  (providers) =>
  async ({ tts }) =>
    readFileSync(
      (await requireSuccess(await tts.textToSpeech({ text: "Hi", cfg: { tts: { providers } } }))).audioPath,
      "utf8",
    );
const speech = {
  createResponse: () => createAudioResponse("mp3"),
  expected: "mp3",
  empty: () => createAudioResponse(""),
};
const search = {
  call: async ({ webSearch }) =>
    (await webSearch.search({ args: { query: "a&b=c", count: 1, freshness: "month" } })).result.results,
  expected: [{ title: "T", url: "https://a.test", description: "D" }],
  expectedIfEmpty: [],
};
const imageCase = {
  call: async ({ imageGeneration }) =>
    (await imageGeneration.generate({ prompt: "cat", size: "1920x1080", resolution: "2K", quality: "low" })).images,
  expected: [image],
};

const CASES = [
  {
    name: "speech on an OpenAI-compatible server",
    ...openai,
    ...speech,
    call: createSpeechCall({ openai: { baseUrl: "https://speech.test/v1", apiKey: KEY } }),
    url: "https://speech.test/v1/audio/speech",
    body: { model: "gpt-4o-mini-tts", input: "Hi", voice: "alloy", response_format: "mp3" },
  },
  {
    name: "ElevenLabs speech",
    ...elevenlabs,
    ...speech,
    call: createSpeechCall({ elevenlabs: { voice: "v1" } }),
    url: "https://api.elevenlabs.io/v1/text-to-speech/v1?output_format=mp3_44100_128",
    body: { text: "Hi", model_id: "eleven_multilingual_v2" },
  },
  {
    name: "ElevenLabs music",
    ...elevenlabs,
    ...speech,
    call: async ({ musicGeneration }) =>
      String(
        (await musicGeneration.generate({ prompt: "jazz", durationSeconds: 900, instrumental: true })).tracks[0].buffer,
      ),
    url: "https://api.elevenlabs.io/v1/music?output_format=mp3_44100_128",
    body: { prompt: "jazz", music_length_ms: 600_000, force_instrumental: true },
  },
  {
    name: "OpenAI transcription",
    ...openai,
    call: async ({ mediaUnderstanding, getPath }) => [
      (await mediaUnderstanding.transcribeAudioFile({ filePath: getPath("a.wav"), language: "de" })).text,
    ],
    url: "https://api.openai.com/v1/audio/transcriptions",
    body: {
      model: "gpt-transcribe",
      "languages[]": "de",
      response_format: "json",
      file: { name: "audio.wav", size: 2000 },
    },
    createResponse: () => createJsonResponse({ text: "Hallo" }),
    expected: ["Hallo"],
    empty: () => createJsonResponse({ text: "" }),
    expectedIfEmpty: [undefined],
  },
  {
    name: "Google video understanding",
    ...google,
    call: async ({ mediaUnderstanding, getPath }) => [
      (await mediaUnderstanding.describeVideoFile({ filePath: getPath("a.mp4") })).text,
    ],
    url: expect.stringMatching(/^https:\/\/generativelanguage.*:generateContent$/),
    body: { contents: [{ parts: [{ inlineData: { mimeType: "video/mp4", data: MP4.toString("base64") } }, {}] }] },
    createResponse: () => createGeminiResponse([{ text: "A cat" }]),
    expected: ["A cat"],
    empty: () => createGeminiResponse([], "SAFETY"),
  },
  {
    name: "OpenAI images",
    ...openai,
    ...imageCase,
    url: "https://api.openai.com/v1/images/generations",
    body: { model: "gpt-image-2.6-flare", prompt: "cat", n: 1, size: "1536x1024", quality: "low" },
    createResponse: () => createJsonResponse({ created: 1, data: [{ b64_json: PNG }] }),
    empty: () => createJsonResponse({ created: 1, data: [] }),
  },
  {
    name: "Google images",
    ...google,
    ...imageCase,
    url: `${GEMINI}/gemini-nano-banana-2.1:generateContent`,
    body: {
      generationConfig: { responseModalities: ["IMAGE"], imageConfig: { aspectRatio: "16:9", imageSize: "2K" } },
    },
    createResponse: () => createGeminiResponse([{ inlineData: { mimeType: "image/png", data: PNG } }]),
    empty: () => createGeminiResponse([], "IMAGE_SAFETY"),
  },
  {
    name: "Brave",
    ...search,
    env: { BRAVE_API_KEY: KEY },
    headers: { "x-subscription-token": KEY },
    body: null,
    url: "https://api.search.brave.com/res/v1/web/search?q=a%26b%3Dc&count=1&freshness=pm&text_decorations=false",
    createResponse: () => createJsonResponse({ type: "search", web: { results: search.expected } }),
    empty: () => createJsonResponse({ type: "search" }),
  },
  {
    name: "SearXNG",
    ...search,
    env: { SEARXNG_BASE_URL: "https://searx.test/x/" },
    headers: {},
    body: null,
    url: "https://searx.test/x/search?q=a%26b%3Dc&format=json&time_range=month",
    createResponse: () =>
      createJsonResponse({ results: [{ title: "T", url: "https://a.test", content: "D" }, { url: "https://b.test" }] }),
    empty: () => createJsonResponse({ results: [], unresponsive_engines: [] }),
  },
];

describe.each(CASES)("$name", ({ env, call, url, headers, body, createResponse, expected, empty, expectedIfEmpty }) => {
  test("works with only its key set", async () => {
    const host = setUp(env, createResponse());
    expect([await call(host)]).toMatchObject([expected]);
    expect(host.requests).toMatchObject([{ url, headers, body }]);
  });

  test.each([401, 429])("reports %i, without the key", async (status) => {
    const message = `Not now ${Object.values(env)[0]}`;
    const error = await call(
      setUp(env, createJsonResponse({ error: { code: status, message, status: "DENIED" } }, status)),
    ).catch((thrown) => thrown);
    expect(error.message).toMatch(new RegExp(`HTTP ${status}.*Not now`));
    expect(error.message).not.toContain(KEY);
  });

  test("an empty or malformed response is never returned as a result", async () => {
    const outcome = call(setUp(env, empty()));
    if (expectedIfEmpty) expect(await outcome).toEqual(expectedIfEmpty);
    else await expect(outcome).rejects.toThrow(/responded with no/);
    for (const malformed of [HttpResponse.html("<p>Log in"), createJsonResponse({ other: 1 })])
      await expect(call(setUp(env, malformed))).rejects.toThrow(/responded with|failed/);
  });
});

test("speech streams, returns PCM, follows a directive, and defaults to a voice of the account", async () => {
  const { tts, requests } = setUp(
    elevenlabs.env,
    createAudioResponse("stream"),
    createJsonResponse({ voices: [{ voice_id: "own" }] }),
    createAudioResponse("pcm"),
  );
  const { directives } = await tts.prepareTtsRequest({
    text: "[[tts:provider=elevenlabs voiceId=v1 speed=1.1]]",
    override: { modelOverrides: { allowProvider: true } },
  });
  const { audioStream, release } = await tts.textToSpeechStream({ text: "Hi", overrides: directives.overrides });
  expect(await new Response(audioStream).text()).toBe("stream");
  await release();
  expect(await tts.textToSpeechTelephony({ text: "Hi" })).toMatchObject({
    sampleRate: 24_000,
    audioBuffer: Buffer.from("pcm"),
  });
  expect(requests).toMatchObject([
    { url: expect.stringContaining("/text-to-speech/v1/stream?"), body: { voice_settings: { speed: 1.1 } } },
    { url: expect.stringContaining("/v2/voices?") },
    { url: expect.stringContaining("/own?output_format=pcm_24000") },
  ]);
});

test.each([
  ["zh", "zh-hans"],
  ["zh-TW", "zh-hant"],
  ["pt", "pt-br"],
  ["pt_PT", "pt-pt"],
  ["ja", "jp"],
  ["jp", "jp"],
  ["en-US", "en"],
  ["sw", null],
  ["not a tag", null],
])("Brave receives the language %s as %s", async (language, expected) => {
  const { webSearch, requests } = setUp({ BRAVE_API_KEY: KEY }, createJsonResponse({ type: "search" }));
  await webSearch.search({ args: { query: "q", language } });
  expect(new URL(requests[0].url).searchParams.get("search_lang")).toBe(expected);
});

test("ElevenLabs' voices come from every page", async () => {
  const pages = [
    createJsonResponse({ voices: [{ voice_id: "a", name: "A" }], has_more: true, next_page_token: "t" }),
    createJsonResponse({ voices: [{ voice_id: "b", labels: { gender: "female" } }], has_more: false }),
  ];
  const { tts, requests } = setUp({}, ...pages);
  expect(await tts.listVoices({ provider: "elevenlabs", apiKey: KEY })).toEqual([
    { id: "a", name: "A" },
    { id: "b", gender: "female" },
  ]);
  expect(requests[1].url).toBe("https://api.elevenlabs.io/v2/voices?page_size=100&next_page_token=t");
});

test("a compatible server does not get OpenAI's key", async () => {
  const { tts, mediaUnderstanding, requests, getPath } = setUp(
    openai.env,
    createAudioResponse("mp3"),
    createJsonResponse({ text: "a" }),
    createJsonResponse({ text: "b" }),
  );
  const baseUrl = "http://127.0.0.1:1/v1";
  await requireSuccess(await tts.textToSpeech({ text: "Hi", cfg: { tts: { providers: { openai: { baseUrl } } } } }));
  for (const provider of ["openai", "whisper"])
    await mediaUnderstanding.transcribeAudioFile({
      filePath: getPath("a.wav"),
      cfg: { tools: { media: { models: [{ provider, baseUrl, capabilities: ["audio"] }] } } },
    });
  expect(requests.map(({ url, headers }) => [url.slice(baseUrl.length), headers.authorization])).toEqual([
    ["/audio/speech", undefined],
    ["/audio/transcriptions", undefined],
    ["/audio/transcriptions", undefined],
  ]);
});

test("an image with references goes to OpenAI's edits", async () => {
  const { imageGeneration, requests } = setUp(
    openai.env,
    createJsonResponse({ data: [{ b64_json: PNG, revised_prompt: "r" }] }),
  );
  expect((await imageGeneration.generate({ prompt: "cat", inputImages: [image] })).images[0].revisedPrompt).toBe("r");
  expect(requests).toMatchObject([
    { url: "https://api.openai.com/v1/images/edits", body: { image: { size: image.buffer.length } } },
  ]);
});

describe("Google video", () => {
  // A literal address, so that the download's guard looks up no name.
  const baseUrl = "http://127.0.0.1:1/v1beta";
  const cfg = { models: { providers: { google: { baseUrl, apiKey: KEY } } } };
  const createPendingOperation = () => createJsonResponse({ name: "operations/1" });
  const createDoneOperation = (generatedSamples) =>
    createJsonResponse({ done: true, response: { generateVideoResponse: { generatedSamples } } });

  async function generateVideo(script, options = {}, onPoll = () => {}) {
    const { videoGeneration, requests, clock } = setUp({}, ...script);
    const after = clock.after;
    // Time moves only when the provider waits for its next poll.
    clock.after = (delayMs, ...rest) => {
      if (delayMs === 10_000) setImmediate(() => Promise.try(onPoll).then(() => clock.advance(delayMs)));
      return after(delayMs, ...rest);
    };
    return {
      outcome: await videoGeneration
        .generate({ cfg, prompt: "waves", modelOverride: "google/veo-3.1-generate-preview", ...options })
        .catch((error) => error),
      requests,
    };
  }

  const createInteraction = (video) =>
    createJsonResponse({
      id: "i1",
      status: "completed",
      steps: [{ type: "model_output", content: [{ type: "video", ...video }] }],
    });
  const defaultModel = { modelOverride: undefined };

  test("the default model uses the Interactions API, and downloads the file when it is ready", async () => {
    const script = [
      createJsonResponse({ id: "i1", status: "in_progress" }),
      createInteraction({ uri: "https://other.test/v1beta/files/f1:download?alt=media" }),
      createJsonResponse({ state: "PROCESSING" }),
      createJsonResponse({ state: "ACTIVE" }),
      new HttpResponse(MP4),
    ];
    const { outcome, requests } = await generateVideo(script, {
      ...defaultModel,
      durationSeconds: 5,
      inputImages: [image],
    });
    expect(outcome.videos).toEqual([{ buffer: MP4, mimeType: "video/mp4", fileName: "video-1.mp4" }]);
    expect(requests[0].body).toMatchObject({
      model: "gemini-omni-1.2-flash",
      input: [{ type: "image", data: PNG }, { text: "waves" }],
      response_format: { type: "video", duration: "5s" },
    });
    const paths = ["/interactions", "/interactions/i1", "/files/f1", "/files/f1", "/files/f1:download?alt=media"];
    expect(requests).toMatchObject(paths.map((path) => ({ url: baseUrl + path, headers: google.headers })));
  });

  test("an interaction returns its inline video, or reports its failure", async () => {
    const inline = await generateVideo([createInteraction({ data: MP4.toString("base64") })], defaultModel);
    expect(inline.outcome.videos[0].buffer).toEqual(MP4);
    const failed = await generateVideo(
      [createJsonResponse({ status: "failed", errors: [{ message: "Blocked" }] })],
      defaultModel,
    );
    expect(failed.outcome.message).toContain("Blocked");
  });

  test("an interaction requests at least 3 seconds, and reports the error of a step", async () => {
    const steps = [{ type: "model_output", error: { code: 3, message: "Blocked" } }];
    const { outcome, requests } = await generateVideo([createJsonResponse({ status: "completed", steps })], {
      ...defaultModel,
      durationSeconds: 2,
    });
    expect(requests[0].body.response_format.duration).toBe("3s");
    expect(outcome.message).toContain("Blocked");
  });

  test("Veo polls past a failed poll, and downloads the result", async () => {
    const script = [
      createPendingOperation(),
      createPendingOperation(),
      createJsonResponse({}, 503),
      createDoneOperation([{ video: { uri: `${baseUrl}/files/1:download` } }]),
      new HttpResponse(MP4),
    ];
    const { outcome, requests } = await generateVideo(script, {
      durationSeconds: 5,
      resolution: "1080P",
      inputImages: [image],
    });
    expect(outcome.videos).toEqual([{ buffer: MP4, mimeType: "video/mp4", fileName: "video-1.mp4" }]);
    expect(requests[0]).toMatchObject({
      url: expect.stringMatching(/:predictLongRunning$/),
      body: {
        instances: [{ prompt: "waves", image: { bytesBase64Encoded: PNG } }],
        parameters: { durationSeconds: 8, resolution: "1080p" },
      },
    });
    expect(requests[1]).toMatchObject({ url: `${baseUrl}/operations/1`, headers: google.headers });
  });

  test.each([
    ["HTTP 403", () => [createJsonResponse({ error: { code: 403, message: "No", status: "DENIED" } }, 403)]],
    ["HTTP 429", () => [createJsonResponse({ error: { code: 429, message: "No", status: "EXHAUSTED" } }, 429)]],
    ["Blocked", () => [createPendingOperation(), createJsonResponse({ done: true, error: { message: "Blocked" } })]],
    ["No videos", () => [createPendingOperation(), createDoneOperation([])]],
    ["Invalid JSON", () => [createPendingOperation(), HttpResponse.html("<p>")]],
  ])("reports %s", async (message, script) => {
    expect((await generateVideo(script())).outcome.message).toContain(message);
  });

  test("stops polling at the timeout and at an abort", async () => {
    const late = await generateVideo(Array.from({ length: 9 }, createPendingOperation), { timeoutMs: 25_000 });
    expect(late.outcome.code).toBe("PROVIDER_TIMEOUT");
    expect(late.requests.length).toBe(3);
    const stop = new AbortController();
    const stopped = await generateVideo([createPendingOperation()], { signal: stop.signal }, () =>
      stop.abort(new Error("stopped")),
    );
    expect(stopped.outcome.message).toBe("stopped");
    expect(stopped.requests.length).toBe(1);
  });
});

const espeak = findExecutable("espeak-ng");
if (!espeak) reportMissingExecutable("espeak-ng", "apt-get install espeak-ng");

test.runIf(espeak)("espeak-ng speaks, but only when the config names it", async () => {
  const { tts } = setUp({ PATH: process.env.PATH });
  const text = "--help. The quick brown fox jumps over the lazy dog";
  expect((await tts.textToSpeech({ text })).success).toBe(false);
  const cfg = { tts: { provider: "espeak-ng" } };
  const wav = readFileSync((await requireSuccess(await tts.textToSpeech({ text, cfg }))).audioPath);
  expect(String(wav.subarray(8, 12))).toBe("WAVE");
  expect(wav.readUInt32LE(24)).toBe(22_050);
  expect(wav.readUInt32LE(40)).toEqual(wav.length - 44);
  const { audioBuffer, sampleRate } = await tts.textToSpeechTelephony({ text, cfg });
  expect(sampleRate).toBe(22_050);
  expect(audioBuffer.equals(wav.subarray(44))).toBe(true);
  expect(Math.abs(audioBuffer.length / 2 / sampleRate - 3.5)).toBeLessThan(1);
  expect(await tts.listVoices({ provider: "espeak" })).toContainEqual({
    id: "de",
    name: "German",
    locale: "de",
    gender: "male",
  });
});
