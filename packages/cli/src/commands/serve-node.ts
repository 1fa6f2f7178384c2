import { stripControlCharacters } from "@oc/core";
import { stopOnInterrupt, withHost } from "../with-host.ts";

export function serveNode(pluginPaths: string[], { url, name }: { url?: string; name?: string }): Promise<void> {
  const { signal } = stopOnInterrupt();
  return withHost({}, async (host) => {
    for (const pluginPath of pluginPaths) await host.load(pluginPath);
    await host.loadConfigured();
    const onStatus = (status: string): void => console.error(stripControlCharacters(status));
    await host.runtime.gateway.serveAsNode({ url, displayName: name, signal, onStatus });
  });
}
