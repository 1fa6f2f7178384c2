import { writePlugin } from "@oc/test-kit";
import { expect, test } from "vitest";
import { auditDeployment, filterJournal } from "../src/audit.ts";
import { createDeployment } from "../src/deployment.ts";
import { startModel } from "../src/model.ts";
import { selectByRunMode } from "../src/run-mode.ts";

const writeInlinePlugin = (id, body) => writePlugin(id, `export default function (api) { ${body} }`);
const NEVER = "() => new Promise(() => {})";

async function launchWithPlugins(plugins) {
  const entries = { faulty: { hooks: { allowConversationAccess: true } } };
  const deployment = createDeployment({ model: await startModel(), plugins, entries });
  return { journal: deployment.journal, host: await deployment.launch().waitFor("running") };
}

/** Asserts that the probe plugin still works, and that the host stops on SIGTERM. */
async function expectHostHealthy({ host, journal }, exitCode = 0) {
  for (const write of ["keyed", "syncKeyed", "blob", "flow", "config"]) await host.runCommand(write);
  await host.runCommand("sendMessage", "a", true);
  await auditDeployment(host, journal, 100_000);
  expect(filterJournal(journal, "statusReply")).toEqual([]);
  expect(await host.kill("SIGTERM")).toBe(exitCode);
}

test("plugins that throw and reject, at once and late, are logged and stop nothing", async () => {
  const hooks = [
    ...["gateway_start", "gateway_stop", "message_received", "before_dispatch", "session_start", "llm_input"],
    ...["before_model_resolve", "before_agent_reply", "before_prompt_build", "after_tool_call", "llm_output"],
    ...["agent_end", "reply_payload_sending", "message_sending", "message_sent"],
  ];
  const faulty = `
    const fail = (where) => () => { throw new Error("failed in " + where); };
    for (const hook of ${JSON.stringify(hooks)}) {
      api.on(hook, fail(hook));
      api.on(hook, async () => { throw Object.create(null); });
      api.on(hook, () => void setTimeout(() => Promise.reject(new Error("failed late")), 5));
    }
    api.runtime.events.onAgentEvent(fail("a listener"));
    api.runtime.events.onSessionTranscriptUpdate(async () => Promise.reject());
    api.registerService({ id: "faulty", start: fail("a service"), stop: fail("a service") });
    api.registerTool(fail("a tool factory"), { name: "faulty" });
    api.registerChannel({ id: "faulty", config: { listAccountIds: fail("a channel"), resolveAccount: () => ({}) } });
    setTimeout(fail("a timer"));
    setTimeout(() => Promise.reject(Object.create(null)));
    setTimeout(() => { throw null; });`;
  const run = await launchWithPlugins([
    writePlugin("import", `throw new Error("failed in an import")`),
    writeInlinePlugin("register", `throw new Error("failed in register")`),
    writeInlinePlugin("faulty", faulty),
  ]);
  // The host ran to the end, and its exit code reports the uncaught errors.
  await expectHostHealthy(run, 1);
  for (const where of ["in an import", "in register", "in a timer", "late", "in a service", "in message_sent"])
    expect(run.host.log).toContain(`failed ${where}`);
});

test("a plugin that fills its quota gets an error, and does not affect another", async () => {
  const quotaFiller = `
    const store = api.runtime.state.openKeyedStore({ namespace: "async", maxEntries: 1e6, overflowPolicy: "reject-new" });
    api.registerService({ id: "quotaFiller", async start() {
      for (let n = 0; ; ) await Promise.all(Array.from({ length: 1000 }, () => store.register(String(n++), 0)));
    } });`;
  const run = await launchWithPlugins([writeInlinePlugin("faulty", quotaFiller)]);
  await expect.poll(() => run.host.log).toMatch(/quotaFiller did not start.*50,?000/);
  await expectHostHealthy(run);
});

test("a plugin that hangs in observer hooks delays no turn, and does not keep the host from stopping", async () => {
  const hooks = ["message_received", "llm_input", "llm_output", "after_tool_call", "agent_end", "gateway_stop"];
  const run = await launchWithPlugins([
    writeInlinePlugin("faulty", hooks.map((hook) => `api.on("${hook}", ${NEVER});`).join("")),
  ]);
  const startedAt = performance.now();
  await expectHostHealthy(run);
  expect(performance.now() - startedAt).toBeLessThan(25_000);
});

// Skipped in the short mode: it waits for real timeouts, which the packages' tests cover on a manual clock.
test.runIf(selectByRunMode(true, false))(
  "a plugin that hangs in its import, its service or a deciding hook is skipped",
  { timeout: 300_000 },
  async () => {
    const faulty = `
    api.registerService({ id: "faulty", start: ${NEVER}, stop: ${NEVER} });
    api.on("before_tool_call", ${NEVER});`;
    const run = await launchWithPlugins([
      writePlugin("import", `await (${NEVER})()`),
      writeInlinePlugin("faulty", faulty),
    ]);
    await expectHostHealthy(run);
    expect(filterJournal(run.journal, "tool")).toEqual([]);
    expect(run.host.log).toMatch(/plugin import failed to load.*faulty did not start.*before_tool_call hook/s);
  },
);
