import { readFileSync } from "node:fs";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocketServer } from "ws";

const KEY = "hunter2-key";
const createDelta = (text) => ({ type: "response.output_audio.delta", delta: btoa(text) });
const createDone = (status, status_details?) => ({ type: "response.done", response: { status, status_details } });

/** Every WebSocket connects to a loopback server, which answers `response.create` with `events` and then closes. */
async function setUp(events) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await new Promise((resolve) => server.once("listening", resolve));
  const received = { urls: [], events: [], authorization: undefined };
  server.on("connection", (socket, request) => {
    received.authorization = request.headers.authorization;
    socket.on("message", (data) => {
      received.events.push(JSON.parse(data));
      if (received.events.at(-1).type !== "response.create") return;
      for (const event of events) socket.send(JSON.stringify(event));
      socket.close();
    });
  });
  class LoopbackWebSocket extends WebSocket {
    constructor(url, options) {
      super(`ws://127.0.0.1:${server.address().port}`, options);
      received.urls.push(String(url));
    }
  }
  vi.stubGlobal("WebSocket", LoopbackWebSocket);
  const fetch = () => Promise.reject(new Error("Unexpected fetch"));
  const runtime = createRuntime({ stateDir: createTempDirectory(), env: { OPENAI_API_KEY: KEY }, fetch });
  onTestFinished(async () => {
    await runtime.close();
    vi.unstubAllGlobals();
    server.close();
  });
  return { tts: runtime.forPlugin({ id: "plugin" }).tts, received };
}

test("OpenAI speaks through the Realtime API with only its key set", async () => {
  const { tts, received } = await setUp([createDelta("ab"), createDelta("cd"), createDone("completed")]);
  const wav = readFileSync((await tts.textToSpeech({ text: "Hi" })).audioPath);
  expect(String(wav.subarray(8, 12))).toBe("WAVE");
  expect(wav.readUInt32LE(24)).toBe(24_000);
  expect(wav.readUInt32LE(40)).toBe(4);
  expect(String(wav.subarray(44))).toBe("abcd");
  expect(received).toMatchObject({
    urls: ["wss://api.openai.com/v1/realtime?model=gpt-realtime-2.1-mini"],
    authorization: `Bearer ${KEY}`,
    events: [
      { type: "session.update", session: { audio: { output: { voice: "alloy", format: { type: "audio/pcm" } } } } },
      { type: "response.create", response: { input: [{ content: [{ text: "Hi" }] }] } },
    ],
  });

  expect(String((await tts.textToSpeechTelephony({ text: "Hi" })).audioBuffer)).toBe("abcd");
  const { audioStream, release } = await tts.textToSpeechStream({ text: "Hi" });
  expect(String(Buffer.concat(await Array.fromAsync(audioStream)).subarray(44))).toBe("abcd");
  await release();
});

test.each([
  ["Bad key ***", [{ type: "error", error: { message: `Bad key ${KEY}` } }]],
  ["content_filter", [createDelta("ab"), createDone("incomplete", { reason: "content_filter" })]],
  ["no audio", [createDone("completed")]],
  ["closed before the audio was complete", [createDelta("ab")]],
])("reports %s", async (message, events) => {
  const { tts } = await setUp(events);
  expect(await tts.textToSpeech({ text: "Hi" })).toMatchObject({
    success: false,
    error: expect.stringContaining(message),
  });
});
