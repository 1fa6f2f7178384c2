import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { repositoryRoot, writePlugin } from "@oc/test-kit";
import { createTestHost } from "@oc/testing";
import { expect, onTestFinished, test } from "vitest";

async function openTestHost(options?) {
  const kit = await createTestHost(options);
  onTestFinished(kit.close);
  return kit;
}

const writeCounterPlugin = () =>
  writePlugin(
    "counter",
    `let calls = 0;
    export default (api) => {
      const store = api.runtime.state.openKeyedStore({ namespace: "count", maxEntries: 1, defaultTtlMs: 60_000 });
      api.registerService({ id: "s", start: () => api.logger.info("up"), stop: () => api.logger.info("down") });
      api.registerCommand({ name: "count", description: "Counts", async handler() {
        const stored = ((await store.lookup("n")) ?? 0) + 1;
        await store.register("n", stored);
        return { text: \`\${stored} stored, \${++calls} in memory\` };
      } });
    };`,
  );
const runCountCommand = async ({ channel }) => (await channel.send("/count"))[0].text;

test("plays the script through a tool call, and records the requests", async () => {
  const { model, channel } = await openTestHost({ plugins: [pathToFileURL(join(repositoryRoot, "examples/notes"))] });
  model.reply({ toolCalls: [{ name: "notes", arguments: { add: "milk" } }] }, ({ text }) => JSON.parse(text).notes[0]);
  expect(await channel.send("remember milk", { from: "ada" })).toEqual([{ to: "ada", text: "milk" }]);
  expect(model.requests.map(({ messages }) => messages.length)).toEqual([1, 3]);
  expect(model.requests[0]).toMatchObject({
    text: expect.stringContaining("remember milk"),
    tools: [{ name: "notes" }],
  });
});

test("an unscripted request and a scripted error each fail the turn, and the next one works", async () => {
  const { model, channel } = await openTestHost();
  await expect(channel.send("hello")).rejects.toMatchObject({
    message: expect.stringContaining("No reply is scripted for request 1"),
    code: "LLM_REQUEST_FAILED",
  });
  model.reply(Object.assign(new Error("overloaded"), { status: 503 }));
  await expect(channel.send("hello")).rejects.toThrow("overloaded");
  model.reply("hi");
  await channel.send("hello", { group: "room" });
  expect(channel.sent).toEqual([{ to: "room", text: "hi" }]);
});

test("scripts a configured model, and a plugin's own completions", async () => {
  const config = { agents: { defaults: { model: "anthropic/some-model" } } };
  const fetch = () => Promise.reject(new Error("no network"));
  for (const options of [{}, { config, env: { ANTHROPIC_API_KEY: "made-up" }, fetch }]) {
    const { model, host } = await openTestHost(options);
    model.reply("four");
    const { llm } = host.runtime.forPlugin({ id: "p" });
    expect((await llm.complete({ messages: [{ role: "user", content: "2+2" }] })).text).toBe("four");
    expect(model.requests[0].provider === "anthropic").toBe("config" in options);
  }
});

test("a restart keeps what is stored and nothing else, and the clock expires a TTL", async () => {
  const kit = await openTestHost();
  await kit.load(writeCounterPlugin());
  expect(await runCountCommand(kit)).toBe("1 stored, 1 in memory");
  await kit.restart();
  expect(await runCountCommand(kit)).toBe("2 stored, 1 in memory");
  await kit.clock.advance(7 * 86_400_000);
  expect(await runCountCommand(kit)).toBe("1 stored, 2 in memory");
  expect(kit.logs.map(({ message }) => message)).toEqual(["[counter] up", "[counter] down", "[counter] up"]);
});

test("two hosts share nothing, and a closed one leaves nothing", async () => {
  const plugins = [writeCounterPlugin()];
  const first = await openTestHost({ plugins });
  const second = await openTestHost({ plugins });
  await runCountCommand(first);
  expect(await runCountCommand(second)).toBe("1 stored, 1 in memory");
  const { stateDir } = first.host.runtime;
  await first[Symbol.asyncDispose]();
  expect(existsSync(stateDir)).toBe(false);
  await expect(runCountCommand(first)).rejects.toMatchObject({ code: "HOST_CLOSED" });
});

test("a sender who is not authorized runs no command", async () => {
  const kit = await openTestHost({ plugins: [writeCounterPlugin()] });
  await kit.channel.send("/count", { authorized: false });
  expect(await runCountCommand(kit)).toBe("1 stored, 1 in memory");
});

test("a plugin that fails to load rejects", async () => {
  const plugins = [writePlugin("broken", "throw new Error('no')")];
  await expect(createTestHost({ plugins })).rejects.toMatchObject({ code: "PLUGIN_LOAD_FAILED" });
});

test("a group's session is named after the group, and not after its sender", async () => {
  await using host = await createTestHost();
  host.model.reply("Hello");
  await host.channel.send("Hi", { from: "stranger", group: "g" });
  const { session } = host.host.runtime.forPlugin({ id: "p" }).agent;
  expect(session.getSessionEntry({ sessionKey: "agent:main:test:group:g" })).toMatchObject({
    groupId: "g",
    displayName: "g",
  });
});
