import { homedir } from "node:os";
import { join } from "node:path";
import { createTempDirectory, findExecutable, findFreePort, reportMissingExecutable } from "@oc/test-kit";
import * as v from "valibot";
import { expect, test } from "vitest";
import { messages, openRuntime } from "./setup.ts";
import { buildTinyModel } from "./tiny-model.ts";

const command = findExecutable("llama-server", [join(homedir(), ".cache/oc/llama.cpp/bin")]);
if (!command)
  reportMissingExecutable(
    "llama-server",
    "micromamba create -p ~/.cache/oc/llama.cpp -c conda-forge 'llama.cpp=*=cpu*'",
  );

/** Creates a runtime whose model is a local `llama-server`. */
async function openLlamaRuntime({ contextSize, idleStopMs }) {
  const cwd = createTempDirectory({ "tiny.gguf": buildTinyModel() });
  const port = await findFreePort();
  const baseUrl = `http://127.0.0.1:${port}/v1`;
  const args = `-m tiny.gguf --host 127.0.0.1 --port ${port} --chat-template chatml --offline -t 1 -n 24 --temp 0`;
  const localService = { command, args: `${args} -np 1 -c ${contextSize}`.split(" "), cwd, idleStopMs };
  const config = {
    models: { providers: { llama: { baseUrl, localService } } },
    agents: { defaults: { model: "llama/tiny" } },
  };
  return { ...openRuntime(config), cwd, baseUrl };
}

test.skipIf(!command)("a session runs past the context window of llama-server", async () => {
  const { runtime, agent, cwd } = await openLlamaRuntime({ contextSize: 2048 });
  const outcomes = [];
  runtime.agent.hooks.register({ id: "p" }, "model_call_ended", ({ outcome }) => void outcomes.push(outcome));
  const prompts = Array.from({ length: 20 }, (_, index) => `${index}:${"x".repeat(index === 12 ? 20_000 : 200)}`);
  for (const prompt of prompts) {
    const { payloads } = await agent.runEmbeddedAgent({
      sessionId: "s",
      runId: "r",
      workspaceDir: cwd,
      prompt,
      timeoutMs: 50_000,
    });
    expect(payloads).toHaveLength(1);
  }
  const rejectionCount = outcomes.filter((outcome) => outcome === "error").length;
  expect(rejectionCount).toBeGreaterThan(0);
  expect(rejectionCount).toBeLessThanOrEqual(3);
});

test.skipIf(!command)("starts llama-server for a completion and a streamed turn, and stops it when idle", async () => {
  const { llm, agent, cwd, baseUrl } = await openLlamaRuntime({ contextSize: 8192, idleStopMs: 50 });
  const getServerStatus = () =>
    fetch(`${baseUrl}/models`).then(
      (response) => response.status,
      () => "down",
    );

  const lease = await llm.acquireLocalService({ providerId: "llama", baseUrl });
  expect(await getServerStatus()).toBe(200);
  const { text, usage } = await llm.complete({ messages, maxTokens: 8 });
  expect(text).toMatch(/^[ -~]{7,8}$/);
  expect(usage.outputTokens).toBe(8);
  expect(usage.inputTokens).toBeGreaterThan(10);
  lease.release();
  await expect.poll(getServerStatus).toBe("down");

  // A turn starts it by itself.
  const deltas = [];
  const turn = { sessionId: "s", runId: "r", workspaceDir: cwd, prompt: "hi", timeoutMs: 50_000 };
  const { payloads } = await agent.runEmbeddedAgent({ ...turn, onPartialReply: ({ delta }) => deltas.push(delta) });
  expect(deltas.length).toBeGreaterThan(10);
  expect(payloads).toMatchObject([{ text: deltas.join("").trim() }]);
  await expect.poll(getServerStatus).toBe("down");
});

test.skipIf(!command)("llama-server constrains a model with random weights to schema", async () => {
  const { llm } = await openLlamaRuntime({ contextSize: 2048 });
  const stream = llm.stream({ messages, schema: v.picklist(["high", "low"]), maxTokens: 200 });
  const chunks = await Array.fromAsync(stream);
  const { output, text } = await stream.result;
  expect(["high", "low"]).toContain(output);
  expect(chunks.join("")).toBe(text);
});
