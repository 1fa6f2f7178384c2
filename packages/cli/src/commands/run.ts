import { once } from "node:events";
import { checkConnection } from "@oc/db";
import { offlineTransport } from "@oc/providers/offline";
import { openChat } from "../chat/chat.ts";
import { redactConsole } from "../output.ts";
import { stopOnInterrupt, withHost } from "../with-host.ts";

export async function runHost(pluginPaths: string[], options: { chat?: boolean }): Promise<void> {
  const stop = stopOnInterrupt();
  // The `--watch` parent disconnects to stop this process, and receives "quit" when the user stops it.
  const isWatched = Boolean(process.env.OC_WATCHED && process.send);
  if (isWatched) {
    if (!process.connected) return;
    process.once("disconnect", () => stop.abort()).channel?.unref();
  }
  const adapters = { standInModel: options.chat ? offlineTransport : undefined };
  await withHost({ adapters, printsTurns: !options.chat }, async (host) => {
    redactConsole(host.runtime.config.redactor);
    await host.runtime.database.run(checkConnection());
    for (const pluginPath of pluginPaths) await host.load(pluginPath);
    const runChat = options.chat ? openChat(host, stop) : undefined;
    await host.start();
    if (stop.signal.aborted) return;
    if (runChat) return await runChat();
    console.error("oc is running. Press Ctrl-C to stop.");
    await once(stop.signal, "abort");
  });
  if (isWatched && process.connected) process.send?.("quit", () => {});
}
