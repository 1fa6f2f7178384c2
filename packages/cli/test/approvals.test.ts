import { join } from "node:path";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, repositoryRoot, runNode, startModelServer, startNode, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const PAY_CALL = { toolCalls: [{ name: "pay", arguments: {} }] };
const SOURCE = `export default (api) => {
  const execute = () => ({ content: [{ type: "text", text: "paid" }] });
  api.registerTool({ name: "pay", description: "Pays", parameters: { type: "object" }, execute });
  api.on("before_tool_call", () => ({ requireApproval: { title: "Pay?", description: "One euro" } }));
};`;

async function setUp(...replies) {
  const model = await startModelServer(...replies);
  const stateDir = createTempDirectory({ "openclaw.json": model.config });
  const args = [join(repositoryRoot, "packages/cli/src/main.ts"), "run", "--chat", writePlugin("guard", SOURCE)];
  const getLastInput = (index) => model.requests[index].body.messages.at(-1).content;
  return { args, stateDir, env: { OPENCLAW_STATE_DIR: stateDir }, getLastInput };
}

test("the terminal reads a decision behind a waiting line, and the end of its input denies", async () => {
  const { args, env, getLastInput } = await setUp(PAY_CALL, "first", "second", PAY_CALL, "third");
  const { code, stdout } = await runNode(args, { env, input: "pay\nhello\n/approve allow\npay again\n" });
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Approval required: Pay\?.*first.*second.*Approval required.*third/s);
  expect(getLastInput(1)).toBe("paid");
  expect(getLastInput(4)).toMatch(/denied/);
});

test("the request of a killed host cannot be allowed, and its resumed turn does not run the call", async () => {
  const { args, env, stateDir, getLastInput } = await setUp(PAY_CALL, "resumed", "next");
  const { child, output, exited } = startNode(args, { env });
  child.stdin.write("pay\n");
  await expect.poll(() => output.stdout, { timeout: 20_000 }).toContain("/approve");
  const runtime = createRuntime({ stateDir, env: {} });
  onTestFinished(runtime.close);
  const [{ id }] = await runtime.agent.approvals.list();
  child.kill("SIGKILL");
  await exited;

  await expect(runtime.agent.approvals.resolve(id, "allow-once", "test")).rejects.toMatchObject({
    code: "APPROVAL_NOT_FOUND",
  });
  expect((await runNode(args, { env, input: "hello\n" })).stdout).toBe("resumed\nnext\n");
  expect(getLastInput(1)).toMatch(/interrupted/i);
});
