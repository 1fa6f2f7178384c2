// A host that stores `stored-<name>` and then confirms it with `confirmed-<name>`, in each way that a host can.
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";

const host = await createHost({ stateDir: process.argv[2], env: {}, logger: silentLogger });
const { gateway, channels, config } = host.runtime;
const { state, channel } = host.runtime.forPlugin({ id: "test" });
const store = state.openSyncKeyedStore({ namespace: "test", maxEntries: 10 });
const storeToken = (name) => store.register(name, `stored-${name}`);
const printConfirmation = (name) => void writeSync(1, `confirmed-${name}\n`);

gateway.registerHttpHandler({ id: "test" }, (_request, response) => {
  storeToken("http");
  response.end("confirmed-http");
  return true;
});
gateway.registerMethod("test.store", () => {
  storeToken("gateway");
  return "confirmed-gateway";
});
channels.registry.register({
  id: "chat",
  config: { listAccountIds: () => [], resolveAccount: () => ({}) },
  outbound: { sendText: async () => printConfirmation("outbound") },
});
await host.start();

await state.openChannelIngressQueue().enqueue("a", "stored-enqueue");
printConfirmation("enqueue");

await channel.reply.dispatchReplyWithBufferedBlockDispatcher({
  cfg: config.current(),
  ctx: { Body: "hi" },
  dispatcherOptions: { deliver: async () => printConfirmation("reply") },
  replyResolver() {
    storeToken("reply");
    return { text: "hello" };
  },
});

const sessionKey = "agent:main:chat:direct:ada";
const entry = await channel.session.updateLastRoute({ sessionKey, channel: "chat", to: "stored-outbound" });
await channels.deliver({ config: config.current(), agentId: "main", sessionKey, entry, payloads: [{ text: "hi" }] });

await fetch(`http://127.0.0.1:${host.gatewayPort()}/`);
await gateway.callRemote("test.store");

storeToken("background");
await sleep(400);
printConfirmation("background");

storeToken("close");
await host.close();
printConfirmation("close");
