import { expect, test } from "vitest";
import { startPlugin, startVendor } from "./harness.ts";

const createToolCallReply = (name, args) => ({ toolCalls: [{ name, arguments: args }] });

test("orchestra loads, and registers nothing", async () => {
  const { report } = await startPlugin("@gekkocompany/orchestra");
  expect(report.id).toBe("orchestra");
  expect(report.warnings).toEqual([]);
  expect(Object.values(report.registered).flat()).toEqual([]);
});

test("the Ollama search tool returns its results to the model", async () => {
  await startVendor(
    () => ({ results: [{ title: "Lobster facts", url: "https://example.org", content: "Ten legs" }] }),
    11434,
  );
  const { runTurn } = await startPlugin(
    "@ollama/openclaw-web-search",
    {},
    createToolCallReply("ollama_web_search", { query: "lobster" }),
  );
  expect(await runTurn("Search the web")).toContain("Lobster facts");
});

test("the context compactor handles its command and its gateway method", async () => {
  const { host, report } = await startPlugin("jasper-context-compactor");
  expect(report.registered.hooks).toEqual(["before_prompt_build"]);
  expect((await host.commands.run({ commandBody: "/compact-now", isAuthorizedSender: true })).text).toContain(
    "cache cleared",
  );
  expect(await host.runtime.gateway.call("context-compactor.stats")).toMatchObject({ messages: 0 });
});

test("mem0 adds a memory to the prompt, and saves the turn", async () => {
  process.env.MEM0_TELEMETRY = "false";
  globalThis.__mem0_telemetry_override = "false";
  const responses = {
    "/v1/ping/": { status: "ok", org_id: "org", project_id: "project" },
    "/v3/memories/search/": { results: [{ id: "1", memory: "Ada keeps bees", score: 0.9 }] },
  };
  const vendor = await startVendor((path) => responses[path] ?? { results: [] });
  const config = { mode: "platform", apiKey: "key", userId: "ada", baseUrl: vendor.url };
  const { runTurn, report } = await startPlugin("@mem0/openclaw-mem0", {
    plugins: { entries: { "openclaw-mem0": { config, hooks: { allowConversationAccess: true } } } },
  });
  expect(report.registered.tools).toHaveLength(8);
  expect(
    await runTurn("I moved to the countryside last spring, and I wonder what you remember about my hobbies."),
  ).toContain("Ada keeps bees");
  await expect.poll(() => vendor.getBodiesAt("/v3/memories/add/").join()).toContain("countryside");
});

test("oh-my-openclaw adds its guardrails, and saves a checkpoint", async () => {
  const { runTurn, report } = await startPlugin(
    "@happycastle/oh-my-openclaw",
    {},
    createToolCallReply("omoc_checkpoint", { action: "save", task: "port", step: "one" }),
  );
  expect(report.registered.commands).toHaveLength(7);
  const sent = await runTurn("Save a checkpoint");
  expect(sent).toContain("<anti-hallucination-guardrails>");
  expect(JSON.parse(sent).at(-1)).toMatchObject({ role: "tool", content: expect.stringMatching(/saved/i) });
});

test("graphiti recalls a fact as a context engine, and posts the turn", async () => {
  const vendor = await startVendor((path) =>
    path === "/get-memory" ? { facts: [{ uuid: "1", name: "KEEPS", fact: "Ada keeps bees" }] } : {},
  );
  const plugins = {
    slots: { contextEngine: "graphiti" },
    entries: { graphiti: { config: { url: vendor.url, autoRecall: true } } },
  };
  const { runTurn } = await startPlugin("@robertogongora/graphiti", { plugins });
  expect(await runTurn("What do you remember about my hobbies in the countryside?")).toContain("Ada keeps bees");
  await expect.poll(() => vendor.getBodiesAt("/messages").join()).toContain("countryside");
});

test("tokenjuice shortens the result of a host's own exec tool", async () => {
  const output = Array.from({ length: 2000 }, (_, index) => `./src/module-${index}.ts`).join("\n");
  const shellTool = {
    name: "exec",
    description: "Runs a command",
    parameters: { type: "object", properties: { command: { type: "string" } } },
    execute: async () => ({ content: [{ type: "text", text: output }] }),
  };
  const toolCall = createToolCallReply("exec", { command: "find . -name '*.ts'" });
  const { host, runTurn, report } = await startPlugin("@openclaw/tokenjuice", {}, toolCall);
  host.runtime.agent.tools.addSource(() => [shellTool]);
  const { content } = JSON.parse(await runTurn("List the files")).at(-1);
  expect(content).toContain("module-0.ts");
  expect(content.length).toBeLessThan(2000);
  expect(report.unsupported.missing).toEqual([]);
});
