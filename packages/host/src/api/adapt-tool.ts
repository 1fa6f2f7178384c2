import type { Tool, ToolFactory } from "@oc/plugin-sdk";
import { withJsonSchema } from "@oc/plugin-sdk/host";

/** A factory whose context has `assertInvocationCurrent`. */
interface GuardedToolFactory {
  contextVersion: number;
  create(context: Parameters<ToolFactory>[0] & { assertInvocationCurrent(): void }): ReturnType<ToolFactory>;
}

/** `assertInvocationCurrent` throws once the plugin is unloaded, or the latest call of its tools is aborted. */
function toFactory({ create }: GuardedToolFactory, pluginSignal: AbortSignal): ToolFactory {
  return (context) => {
    let callSignal: AbortSignal | undefined;
    function assertInvocationCurrent(): void {
      pluginSignal.throwIfAborted();
      callSignal?.throwIfAborted();
    }
    return [create({ ...context, assertInvocationCurrent }) ?? []].flat().map(
      (tool): Tool => ({
        ...tool,
        execute(toolCallId, params, signal, onUpdate) {
          callSignal = signal;
          return tool.execute(toolCallId, params, signal, onUpdate);
        },
      }),
    );
  };
}

/** Converts the argument of `api.registerTool` to a tool, or a factory of tools, whose parameters are JSON Schema. */
export function adaptTool(
  input: Tool | ToolFactory | GuardedToolFactory,
  pluginSignal: AbortSignal,
): Tool | ToolFactory {
  const tool = input && "contextVersion" in input ? toFactory(input, pluginSignal) : input;
  return typeof tool === "function"
    ? (context) => [tool(context) ?? []].flat().map(withJsonSchema)
    : withJsonSchema(tool);
}
