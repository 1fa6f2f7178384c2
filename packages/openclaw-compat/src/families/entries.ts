// Plugin entry points, tools and the per-plugin runtime store.
import { createRuntimeStoreFactory } from "../entries/runtime-store.ts";

export { definePluginEntry, defineTool, jsonResult } from "@oc/plugin-sdk";
export * from "../entries/tool.ts";

export const bindExports = () => ({ createPluginRuntimeStore: createRuntimeStoreFactory() });
