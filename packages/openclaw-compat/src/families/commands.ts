// Native slash commands.
import { createPluginCommandRuntime } from "../channel/native-commands.ts";
import type { SdkContext } from "../sdk-context.ts";

export * from "../channel/native-commands.ts";

export function bindExports({ runtime }: SdkContext) {
  return { createPluginCommandRuntime: () => createPluginCommandRuntime(runtime.channels) };
}
