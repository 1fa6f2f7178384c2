import { OcError } from "@oc/core";
import type { PluginApi, PluginEntry } from "@oc/plugin-sdk";
import { jsonResult } from "@oc/plugin-sdk";

export const textResult = (text: string, details?: unknown) => ({
  content: [{ type: "text" as const, text }],
  details,
});

interface ToolDefinition {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  optional?: boolean;
  execute?(params: unknown, config: Record<string, unknown>, context: object): unknown;
  factory?(context: object): never;
}

/** Creates an entry that registers only tools. Each `execute` returns a string or a JSON-serializable value. */
export function defineToolPlugin({
  tools,
  ...entry
}: Omit<PluginEntry, "register"> & {
  tools(define: (tool: ToolDefinition) => ToolDefinition): Iterable<ToolDefinition>;
}): PluginEntry {
  function registerTool(api: PluginApi, { execute, factory, optional, ...tool }: ToolDefinition): void {
    const config = api.pluginConfig;
    const options = { name: tool.name, optional };
    if (factory) {
      api.registerTool((toolContext) => factory({ api, config, toolContext }), options);
      return;
    }
    if (!execute) throw new OcError("PLUGIN_LOAD_FAILED", `The tool ${tool.name} needs execute or factory`);
    api.registerTool(
      {
        ...tool,
        async execute(toolCallId, params, signal, onUpdate) {
          const result = await execute(params, config, { api, signal, toolCallId, onUpdate });
          return typeof result === "string" ? textResult(result, result) : jsonResult(result);
        },
      },
      options,
    );
  }
  return {
    ...entry,
    register(api) {
      for (const tool of tools((definition) => definition)) registerTool(api, tool);
    },
  };
}
