import { offlineTransport } from "@oc/providers/offline";
import { createRuntime } from "@oc/runtime";
import { createKeyValueSessionAdapter } from "@oc/session-store/key-value";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { createMemoryStorage } from "./memory-storage.ts";

test("runtimes with separate databases share a conversation through one key-value storage", async () => {
  const storage = createMemoryStorage();
  const sessionKey = "agent:main:shared";
  const [first, second] = [0, 1].map(() => {
    const adapters = { sessions: createKeyValueSessionAdapter(storage), standInModel: offlineTransport };
    const runtime = createRuntime({ stateDir: createTempDirectory(), env: {}, adapters });
    onTestFinished(runtime.close);
    return runtime;
  });

  await first.agent.run({ sessionKey, prompt: "one" });
  await second.agent.run({ sessionKey, prompt: "two" });

  const { messages } = await first.forPlugin({ id: "reader" }).subagent.getSessionMessages({ sessionKey });
  expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "user", "assistant"]);
});
