// Helpers for the files in boundaries/.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createTestHost } from "@oc/testing";

export const KIB = 2 ** 10;
export const MIB = 2 ** 20;
export const SESSION_KEY = "agent:main:main";

export const createText = (length) => "x".repeat(length);
export const createList = (length, createItem) => Array.from({ length }, (_, index) => createItem(index));

export function writeFile(directory, name, content) {
  const path = join(directory, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Starts a test host with a trusted plugin `probe`, whose `api` it also returns. All direct chats use `SESSION_KEY`. */
export async function startHost(directory, { register = (_api) => {}, ...options } = {}) {
  const config = { session: { dmScope: "main" }, ...options.config };
  const kit = await createTestHost({ ...options, config });
  const apis = [];
  globalThis.registerProbe = (api) => {
    apis.push(api);
    register(api);
  };
  const source = `export default { id: "probe", register: (api) => globalThis.registerProbe(api) };`;
  writeFile(directory, "probe/openclaw.plugin.json", JSON.stringify({ id: "probe", configSchema: { type: "object" } }));
  await kit.load(dirname(writeFile(directory, "probe/index.mjs", source)), { trusted: true });

  /** Runs a turn whose model makes `toolCalls` one at a time. Returns the turn's last request. */
  async function runTurn(toolCalls = [], sendOptions?) {
    kit.model.reply(...toolCalls.map((call) => ({ toolCalls: [call] })), "Done.");
    await kit.channel.send("Hello", sendOptions);
    return kit.model.requests.at(-1);
  }

  return Object.assign(kit, { api: apis[0], runTurn });
}

/** Returns a `register` function that adds the tool `fetch_data`, whose result is `content`. */
export const createToolRegistration = (content) => (api) =>
  api.registerTool({
    name: "fetch_data",
    description: "Fetches data",
    parameters: { type: "object", properties: {} },
    execute: async () => ({ content }),
  });
