import { writePlugin } from "@oc/test-kit";
import { createTestHost } from "@oc/testing";
import { onTestFinished } from "vitest";

export const SESSION_KEY = "agent:main:main";
export const createTextResult = (text) => ({ content: [{ type: "text", text }] });
export const createPayCall = (args = { amount: 1 }) => ({ toolCalls: [{ name: "pay", arguments: args }] });

/** Starts a test host whose plugin `shop` has the tool `pay`. `payments` records the arguments of each execution. */
export async function setUp(config = {}) {
  const kit = await createTestHost({ config: { session: { dmScope: "main" }, ...config } });
  onTestFinished(kit.close);

  /** Loads a plugin whose `register` is this function, which may use the test's variables. */
  async function loadPlugin(id, register, contracts = {}) {
    const key = `register ${crypto.randomUUID()}`;
    let api: unknown;
    globalThis[key] = (pluginApi) => {
      api = pluginApi;
      register(api);
    };
    onTestFinished(() => void delete globalThis[key]);
    const files = { "openclaw.plugin.json": { id, configSchema: {}, contracts } };
    const report = await kit.load(writePlugin(id, `export default globalThis[${JSON.stringify(key)}]`, files));
    return { api, report };
  }

  const payments = [];
  const pay = {
    name: "pay",
    description: "Pays",
    parameters: { type: "object", properties: { amount: { type: "number" } } },
    execute(_toolCallId, args) {
      payments.push(args);
      if (args.amount < 0) throw new Error("card 4111 is invalid");
      return createTextResult("paid with card 4111");
    },
  };
  await loadPlugin("shop", (api) => api.registerTool(pay), { tools: ["pay"] });

  /** Runs a turn that calls `pay`, and returns the tool result that the model received. */
  async function callPay(args?) {
    kit.model.reply(createPayCall(args), "done");
    await kit.channel.send("pay");
    return kit.model.requests.at(-1).messages.at(-1);
  }
  return { kit, loadPlugin, payments, callPay };
}
