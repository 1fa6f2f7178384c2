import type { Tool, ToolResult } from "@oc/agent";
import { raceWithSignal } from "@oc/core";
import { isCoreToolName, normalizeToolName } from "@oc/tool-policy";
import * as v from "valibot";
import { nonEmptyString } from "../protocol.ts";
import { type InvokeDeps, invokeNode } from "./invoke.ts";
import type { NodeInvokeResponse, NodeTool } from "./types.ts";

const MAX_TOOLS = 128;
const MAX_NAME_LENGTH = 64;
const MAX_DESCRIPTION_LENGTH = 1024;

const descriptor = v.object({
  pluginId: nonEmptyString,
  name: v.pipe(v.string(), v.regex(/^[A-Za-z][A-Za-z0-9_-]*$/), v.maxLength(MAX_NAME_LENGTH)),
  description: v.pipe(
    v.string(),
    v.transform((value) => value.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed()),
  ),
  command: nonEmptyString,
  parameters: v.optional(v.record(v.string(), v.unknown()), () => ({
    type: "object",
    properties: {},
    additionalProperties: true,
  })),
  mcp: v.optional(v.object({ server: nonEmptyString, tool: nonEmptyString })),
});

const toolResult = v.object({
  content: v.array(
    v.variant("type", [
      v.object({ type: v.literal("text"), text: v.string() }),
      v.object({ type: v.literal("image"), data: v.string(), mimeType: v.string() }),
    ]),
  ),
  details: v.optional(v.unknown()),
  isError: v.optional(v.boolean()),
});

/** Returns the valid `descriptors` whose command is `invocable`: the first of each name, and at most 128. */
export function filterNodeTools(descriptors: unknown[], invocable: readonly string[]): NodeTool[] {
  const tools = new Map<string, NodeTool>();
  for (const candidate of descriptors) {
    const { success, output } = v.safeParse(descriptor, candidate);
    if (success && invocable.includes(output.command) && !tools.has(output.name)) tools.set(output.name, output);
    if (tools.size === MAX_TOOLS) break;
  }
  return [...tools.values()];
}

function toToolResult({ payload, payloadJSON }: NodeInvokeResponse): ToolResult {
  const { success, output } = v.safeParse(toolResult, payload);
  return success ? output : { content: [{ type: "text", text: payloadJSON ?? "null" }], details: payload };
}

/** Returns the connected nodes' tools. A name that a core tool, a plugin or another node uses gets a node id suffix. */
export function listNodeTools(
  deps: InvokeDeps,
  isRegistered: (name: string) => boolean,
): (Tool & { pluginId: string })[] {
  const offers = [...deps.links].flatMap(([nodeId, { tools, connection }]) =>
    tools
      .filter(({ command }) => deps.nodeCommands.isAllowed(command, connection.client.connect.client.platform))
      .map((tool) => ({ nodeId, ...tool })),
  );
  const byName = Map.groupBy(offers, ({ name }) => normalizeToolName(name));

  return offers.map(({ nodeId, pluginId, name, description, parameters, command, mcp }) => {
    const suffix = `_${nodeId.slice(0, 8)}`;
    const hasConflict = isCoreToolName(name) || isRegistered(name) || byName.get(normalizeToolName(name))?.length !== 1;
    return {
      pluginId,
      name: hasConflict ? name.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix : name,
      description,
      parameters,
      async execute(_toolCallId, args, signal) {
        const params = mcp ? { ...mcp, arguments: args } : args;
        const invocation = { nodeId, command, params, idempotencyKey: crypto.randomUUID() };
        const response = invokeNode(deps, invocation, ["operator.write"], { signal });
        return toToolResult(await raceWithSignal(response, signal));
      },
    };
  });
}
