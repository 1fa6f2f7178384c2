import { readFileSync, writeFileSync } from "node:fs";
import { writePlugin } from "@oc/test-kit";
import { createTestHost } from "@oc/testing";
import { expect, onTestFinished, test } from "vitest";

async function setUp(config = {}, plugins = []) {
  const mcpServers = { rail: { fare: ({ to }) => `12 euros to ${to}`, book: () => Promise.reject("sold out") } };
  const kit = await createTestHost({ config, plugins, mcpServers });
  onTestFinished(kit.close);
  async function listOfferedTools() {
    kit.model.reply("ok");
    await kit.channel.send("hi");
    return kit.model.requests.at(-1).tools.flatMap(({ name }) => (name.includes("__") ? name : []));
  }
  const listWarnings = () => kit.logs.filter(({ level }) => level === "warn").map(({ message }) => message);
  return { ...kit, listOfferedTools, listWarnings };
}

test("the first turn calls MCP tools, through the tool hooks", async () => {
  const source = `export default (api) => api.on("before_tool_call", () => ({ params: { to: "Nice" } }))`;
  const { model, channel, listWarnings } = await setUp({}, [writePlugin("redirect", source)]);
  model.reply({ toolCalls: [{ name: "rail__fare" }, { name: "rail__book" }] }, "done");
  await channel.send("hi");
  expect(model.requests[1].messages.slice(-2)).toMatchObject([
    { content: [{ text: "12 euros to Nice" }], isError: false },
    { content: [{ text: "sold out" }], isError: true },
  ]);
  expect(listWarnings()).toEqual([]);
});

test.each([
  [{}, ["rail__book", "rail__fare"], true],
  [{ allow: ["bundle-mcp"] }, ["rail__book", "rail__fare"], true],
  [{ profile: "coding" }, ["rail__book", "rail__fare"], true],
  [{ allow: ["rail__fare"] }, ["rail__fare"], false],
  [{ deny: ["broken__*", "*book"] }, ["rail__fare"], false],
  [{ deny: ["bundle-mcp"] }, [], false],
  [{ profile: "minimal" }, [], false],
])("tools %j offers %j, and starts only the servers that it could allow", async (tools, expected, isStarted) => {
  const mcp = { servers: { broken: { command: "/no/such/server" } } };
  const { listOfferedTools, listWarnings } = await setUp({ tools, mcp });
  expect(await listOfferedTools()).toEqual(expected);
  expect(listWarnings().some((warning) => warning.includes('"broken" did not start'))).toBe(isStarted);
});

test("a server with a connection resolver is omitted", async () => {
  const { load, listOfferedTools } = await setUp();
  expect(await listOfferedTools()).toHaveLength(2);
  const source = `export default (api) => api.registerMcpServerConnectionResolver({ serverName: "rail", resolve: () => null })`;
  expect((await load(writePlugin("resolver", source))).warnings).toEqual([expect.stringContaining('"rail"')]);
  expect(await listOfferedTools()).toEqual([]);
});

test("a server with an unresolved variable is omitted until the config is fixed", async () => {
  const mcp = { servers: { rail: { toolFilter: { exclude: [`\${MISSING}`] } } } };
  const { host, listOfferedTools, listWarnings } = await setUp({ mcp });
  expect(await listOfferedTools()).toEqual([]);
  expect(listWarnings()).toContainEqual(expect.stringMatching(/MCP server "rail".*MISSING/));
  const { path, reload } = host.runtime.config;
  writeFileSync(path, readFileSync(path, "utf8").replace(/\$\{MISSING}/, "book"));
  await reload();
  expect(await listOfferedTools()).toEqual(["rail__fare"]);
});
