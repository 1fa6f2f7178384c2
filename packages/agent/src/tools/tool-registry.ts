import { getErrorMessage, type Logger, type PluginScope, type Registration, trimToUndefined } from "@oc/core";
import { isCoreToolName, normalizeToolName, type ToolIdentity } from "@oc/tool-policy";
import { AgentError } from "../errors.ts";
import type { Tool, ToolContext, ToolFactory, ToolOptions, ToolSource } from "./types.ts";

interface ToolRegistration {
  /** Absent for a host's source. */
  pluginId?: string;
  optional?: boolean;
  createTools(context: ToolContext): ReturnType<ToolFactory>;
}

/** A tool, with the identity by which the policy selects it. */
export interface ToolEntry extends ToolIdentity {
  tool: Tool;
}

function validateTool(tool: Tool): Tool {
  if (trimToUndefined(tool?.name) && typeof tool.execute === "function") return tool;
  throw new AgentError("TOOL_INVALID", "A tool needs a name and an execute function");
}

/** Stores the tools and tool factories of all plugins, and the owner of each tool name. */
export class ToolRegistry {
  readonly #registrations = new Set<ToolRegistration>();
  /** By normalized name. */
  readonly #nameOwners = new Map<string, ToolRegistration>();
  readonly #logger: Logger;

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  /** Implements `api.registerTool`. Throws `TOOL_INVALID`, or `TOOL_NAME_TAKEN` for a registered or reserved name. */
  register({ id: pluginId }: PluginScope, tool: Tool | ToolFactory, options: ToolOptions = {}): Registration {
    const isFactory = typeof tool === "function";
    const names = [
      ...new Set(isFactory ? [options.name ?? [], options.names ?? []].flat() : [validateTool(tool).name]),
    ];
    for (const name of names) this.#assertNameAvailable(name, undefined, pluginId);
    const registration = { pluginId, optional: options.optional, createTools: isFactory ? tool : () => tool };
    this.#registrations.add(registration);
    for (const name of names) this.#nameOwners.set(normalizeToolName(name), registration);
    const remove = (): void => {
      if (this.#registrations.delete(registration))
        for (const name of names) this.#nameOwners.delete(normalizeToolName(name));
    };
    return { names, remove };
  }

  /** Adds a host's own tools, which may use the core names. Returns the function that removes them. */
  addSource(createTools: ToolSource): () => void {
    const registration = { createTools };
    this.#registrations.add(registration);
    return () => {
      this.#registrations.delete(registration);
    };
  }

  /** Returns the id of the plugin that registered the tool `name`. */
  getOwnerPluginId(name: string): string | undefined {
    return this.#nameOwners.get(normalizeToolName(name))?.pluginId;
  }

  /** Calls every tool factory for one run, and returns the tools in registration order. */
  createTools(context: ToolContext): ToolEntry[] {
    return [...this.#registrations].flatMap((registration) =>
      this.#createValidTools(registration, context).map((tool) => ({
        tool,
        name: tool.name,
        pluginId: registration.pluginId ?? (tool as ToolIdentity).pluginId,
        optional: registration.optional,
      })),
    );
  }

  #assertNameAvailable(name: string, requester: ToolRegistration | undefined, pluginId: string | undefined): void {
    // Policies assume that a core name identifies the core tool. For example, the sandbox layer allows `exec`.
    if (pluginId && isCoreToolName(name))
      throw new AgentError("TOOL_NAME_TAKEN", `The name "${name}" is reserved for a host's own tool`);
    const owner = this.#nameOwners.get(normalizeToolName(name));
    if (owner && owner !== requester)
      throw new AgentError("TOOL_NAME_TAKEN", `The tool "${name}" belongs to the plugin ${owner.pluginId}`);
  }

  #createValidTools(registration: ToolRegistration, context: ToolContext): Tool[] {
    const catchAndLog = (createTools: () => Tool[]): Tool[] => {
      try {
        return createTools();
      } catch (error) {
        this.#logger.warn(`Omitted a tool of ${registration.pluginId ?? "the host"}: ${getErrorMessage(error)}`);
        return [];
      }
    };
    return catchAndLog(() => [registration.createTools(context) ?? []].flat()).flatMap((tool) =>
      catchAndLog(() => {
        this.#assertNameAvailable(validateTool(tool).name, registration, registration.pluginId);
        return [tool];
      }),
    );
  }
}
