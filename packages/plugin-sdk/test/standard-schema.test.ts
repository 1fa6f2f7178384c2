import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { writePlugin } from "@oc/test-kit";
import { createTestHost } from "@oc/testing";
import { expect, onTestFinished, test } from "vitest";

async function loadPlugin(source, config?) {
  const imports = `import * as v from "valibot"; import * as z from "zod";
    import { definePluginEntry, defineTool, jsonResult } from "@oc/plugin-sdk";
    const echo = (parameters) => defineTool({ name: "echo", description: "Echoes", parameters, execute: (_, args) => jsonResult(args) });`;
  const directory = writePlugin("typed", `${imports} export default definePluginEntry(${source});`);
  symlinkSync(join(import.meta.dirname, "../node_modules"), join(directory, "node_modules"));
  const kit = await createTestHost({ config: { plugins: { entries: { typed: { config } } } } });
  onTestFinished(kit.close);
  return { ...kit, report: await kit.load(directory) };
}

const valibot = `v.object({ word: v.pipe(v.string(), v.regex(/^[a-z]+$/i), v.transform((word) => word.length)), times: v.optional(v.number(), 2) })`;
const zod = `z.object({ word: z.string().regex(/^[a-z]+$/i).transform((word) => word.length), times: z.number().default(2) })`;

test.each([
  ["valibot", `echo(${valibot})`],
  ["valibot in a factory", `() => [echo(${valibot})]`],
  ["zod", `echo(${zod})`],
])("a tool's parameters in %s are shown as JSON Schema, checked and transformed", async (_, tool) => {
  const { model, channel } = await loadPlugin(`{ register: (api) => api.registerTool(${tool}) }`);
  model.reply({ toolCalls: [{ word: "ABC" }, { word: 1 }].map((args) => ({ name: "echo", arguments: args })) }, "done");
  await channel.send("go");
  expect(model.requests[0].tools[0].parameters).toMatchObject({
    type: "object",
    properties: { word: { type: "string" }, times: { type: "number" } },
    required: ["word"],
  });
  expect(model.requests[1].messages.slice(-2)).toMatchObject([
    { isError: false, details: { word: 3, times: 2 } },
    { isError: true, content: [{ text: expect.stringContaining("arguments.word: Invalid") }] },
  ]);
});

test("a schema that has no JSON form is skipped with a warning", async () => {
  const schema = `{ "~standard": { version: 1, vendor: "other", validate: (value) => ({ value }) } }`;
  const { report } = await loadPlugin(`{ register: (api) => api.registerTool(echo(${schema})) }`);
  expect(report.warnings).toEqual([expect.stringContaining("other schema has no JSON Schema")]);
});

const configured = `{
  config: v.object({ key: v.pipe(v.string(), v.startsWith("k-")), limit: v.optional(v.number(), 5) }),
  register: (api) => api.logger.info(\`limit \${api.pluginConfig.limit}\`) }`;

test("the entry's config schema applies defaults", async () => {
  expect((await loadPlugin(configured, { key: "k-1" })).logs).toContainEqual({
    level: "info",
    message: "[typed] limit 5",
  });
});

test("a config error names the key and not its value", async () => {
  await expect(loadPlugin(configured, { key: "hunter2" })).rejects.toMatchObject({
    code: "PLUGIN_CONFIG_INVALID",
    message: 'The plugin typed cannot use its config: plugins.entries.typed.config.key: Invalid start: Expected "k-"',
  });
});

test("an async config schema is rejected", async () => {
  await expect(loadPlugin("{ config: v.objectAsync({}), register() {} }")).rejects.toThrow("must be synchronous");
});

test("repairs the arguments that a tool's own schema rejects, before the hooks see them", async () => {
  const { model, channel } = await loadPlugin(`{ register(api) {
    api.registerTool(echo(v.object({ items: v.array(v.string()) })));
    api.on("before_tool_call", ({ params }) => ({ block: !Array.isArray(params.items) }));
  } }`);
  model.reply({ toolCalls: [{ name: "echo", arguments: { items: '["rice","tea"]' } }] }, "done");
  await channel.send("go");
  expect(JSON.parse(model.requests[1].text)).toEqual({ items: ["rice", "tea"] });
});
