import { startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";
import { createChatHost } from "./create-chat-host.ts";

const owners = { commands: { ownerAllowFrom: ["absent:1", "chat:ada"] } };
const allowlist = { channels: { chat: { allowFrom: ["*", "#room", "bob"] } } };

test.each([
  [{ target: "chat", to: 42, accountId: "ops" }, {}, [{ to: "42", accountId: "ops" }]],
  [{ target: "chat", to: "ada", directPolicy: "block" }, {}, []],
  [{ target: "chat", to: "#room", directPolicy: "block" }, {}, [{ to: "#room" }]],
  [{ target: "owner", to: "ignored" }, { ...owners, ...allowlist }, [{ to: "ada" }]],
  [{ target: "owner" }, allowlist, [{ to: "bob" }]],
  [{ target: "owner" }, { commands: { ownerAllowFrom: ["absent:1"] }, ...allowlist }, []],
])("the heartbeat %j with %j is sent to %j", async (heartbeat, settings, expected) => {
  const model = await startModelServer("Alert");
  const agents = { defaults: { ...model.config.agents.defaults, heartbeat } };
  const { runtime, outboundMessages } = createChatHost({ config: { ...model.config, ...settings, agents } });
  await runtime.forPlugin({ id: "test" }).system.runHeartbeatOnce();
  expect(outboundMessages).toMatchObject(expected);
});
