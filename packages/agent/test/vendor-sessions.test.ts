import { VENDOR_IDS } from "@oc/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { setUpVendors } from "./vendor-setup.ts";

const WINDOW_LENGTH = 12_000;
const TEXTS = ["plain", "deploy ok 🚀".slice(0, -1), "\0 \u2028", "会议".repeat(3000), "x".repeat(40_000)];
const text = fc.constantFrom(...TEXTS);

const toolCall = fc.record({
  id: fc.constantFrom("call_0", "functions.pay:0", "i".repeat(80)),
  name: fc.constantFrom("pay_now", "pay_now", "pay_now", "no such tool!"),
  resultIndex: fc.nat(TEXTS.length - 1),
  isMalformed: fc.constantFrom(false, false, false, true),
});
const fault = fc.constantFrom(
  ...[429, 500, 503, 529].map((status) => ({ status })),
  { status: 429, headers: { "retry-after": "2" } },
  { fault: "reset" },
  { fault: "cut" },
  { text: "" },
  { text: "<think>Only reasoning</think>" },
);
const step = fc.record({
  faults: fc.array(fault, { maxLength: 2 }),
  toolCalls: fc.array(toolCall, { minLength: 1, maxLength: 3 }),
});
const turn = fc.record({
  provider: fc.constantFrom(...VENDOR_IDS),
  prompt: text,
  extraSystemPrompt: fc.constantFrom(undefined, undefined, "edited"),
  steps: fc.array(step, { maxLength: 3 }),
  ending: fc.oneof(
    { weight: 4, arbitrary: text.map((value) => ({ text: `reply ${value}` })) },
    { weight: 1, arbitrary: fc.constant({ status: 401 }) },
  ),
});
const overflowError = fc.constantFrom(
  { status: 400, message: "Input is too long for requested model." },
  { status: 500, message: "the request exceeds the available context size" },
  { status: 400, message: "Bad request" },
);

test("with faults, model switches and malformed output, every turn is answered and no tool runs twice", async () => {
  let actions = [];
  let overflow: unknown;
  function respond({ textLength, tools }) {
    if (textLength > WINDOW_LENGTH) return overflow;
    return tools.length === 0 ? { text: "A summary" } : actions.shift();
  }
  const { getReply, addTool } = await setUpVendors("chat", respond);
  const parameters = { type: "object", required: ["serial"] };
  const executedCalls = addTool("pay.now", ({ resultIndex }) => TEXTS[resultIndex], { parameters });
  const expectedSerials = [];

  function toAction(toolCalls) {
    const calls = toolCalls.map(({ id, name, resultIndex, isMalformed }) => {
      const serial = crypto.randomUUID();
      if (name === "pay_now" && !isMalformed) expectedSerials.push(serial);
      return { id, name, arguments: isMalformed ? '{"resultIndex": [' : { serial, resultIndex } };
    });
    return { toolCalls: calls };
  }

  const property = fc.asyncProperty(
    overflowError,
    fc.array(turn, { minLength: 3, maxLength: 6 }),
    async (error, turns) => {
      overflow = error;
      // A new model id has no learned limit.
      const id = crypto.randomUUID();
      for (const { steps, ending, ...params } of turns) {
        actions = [...steps.flatMap(({ faults, toolCalls }) => [...faults, toAction(toolCalls)]), ending];
        const outcome = await getReply({ ...params, sessionId: id, model: id }).catch(
          (failure) => failure.status ?? failure,
        );
        expect(outcome).toEqual(ending.status ?? expect.stringMatching(/^reply/));
        expect(executedCalls.map(({ serial }) => serial)).toEqual(expectedSerials);
      }
    },
  );
  await fc.assert(property, { seed: 17, numRuns: Number(process.env.OC_PROPERTY_RUNS ?? 15), endOnFailure: true });
}, 40_000);
