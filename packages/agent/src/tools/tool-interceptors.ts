import { isRecord, type Json, type MaybePromise, type PluginScope, type Registration, trimToUndefined } from "@oc/core";
import { createRegistrationError } from "../errors.ts";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { HookMap, HostHookMap } from "../hooks/hook-map.ts";
import type { AgentHookContext, ToolCallDecision } from "../hooks/types.ts";
import { toContentBlocks } from "../messages/content-blocks.ts";
import { getExtensionState } from "../sessions/session-extensions.ts";
import type { ToolResult } from "./types.ts";

/** The name of the built-in model loop in `runtimes` and in the manifest. */
const BUILT_IN_RUNTIME = "openclaw";

/** The argument of `api.registerTrustedToolPolicy`. */
export interface TrustedToolPolicy {
  /** The manifest must list it in `contracts.trustedToolPolicies`. */
  id: string;
  description: string;
  /** `allow: false`, `block`, a throw and a 30 s timeout block the call. `params` replaces the arguments. */
  evaluate(
    event: HookMap["before_tool_call"]["event"],
    context: AgentHookContext & { toolName: string; getSessionExtension(namespace: string): Json | undefined },
    // biome-ignore lint/suspicious/noConfusingVoidType: a policy with no return statement must fit
  ): MaybePromise<(ToolCallDecision & { allow?: boolean; reason?: string }) | void>;
}

/** Replaces a tool's result for the model and the transcript. A throw or a malformed result becomes an error result. */
export type ToolResultMiddleware = (
  event: HostHookMap["tool_result_middleware"]["event"],
  context: AgentHookContext & { runtime: "openclaw" },
  // biome-ignore lint/suspicious/noConfusingVoidType: a handler with no return statement must fit
) => MaybePromise<{ result: ToolResult } | void>;

export interface ToolResultMiddlewareOptions {
  /** Default: those in the manifest's `contracts.agentToolResultMiddleware`. oc's runner is `openclaw`. */
  runtimes?: readonly ("openclaw" | "codex")[];
}

/** Registers the code that runs around each tool call. `declared` is the manifest's list for that contract. */
export interface ToolInterceptors {
  registerPolicy(scope: PluginScope, policy: TrustedToolPolicy, declared?: readonly string[]): Registration;
  registerMiddleware(
    scope: PluginScope,
    middleware: ToolResultMiddleware,
    options?: ToolResultMiddlewareOptions,
    declared?: readonly string[],
  ): Registration;
}

function assertValid(condition: unknown, message: string): asserts condition {
  if (!condition) throw createRegistrationError(message);
}

export function createToolInterceptors(hooks: Pick<HookBus, "registerHostHook">): ToolInterceptors {
  return {
    registerPolicy(scope, policy, declared = []) {
      const id = trimToUndefined(policy?.id);
      assertValid(id && typeof policy.evaluate === "function", "A tool policy requires an id and an evaluate function");
      assertValid(declared.includes(id), `The manifest does not list "${id}" in contracts.trustedToolPolicies`);
      const { remove } = hooks.registerHostHook(scope, "trusted_tool_policy", async (event, { entry, ...context }) => {
        const getSessionExtension = (namespace: string) => getExtensionState(entry, scope.id, namespace);
        const decision = await policy.evaluate(event, { ...context, getSessionExtension });
        if (!decision) return undefined;
        if (decision.allow !== false && !decision.block) return decision;
        const reason = decision.blockReason || decision.reason;
        return { block: true, blockReason: reason || `The policy "${id}" blocked this tool call` };
      });
      return { names: [id], remove };
    },

    registerMiddleware(scope, middleware, options, declared = []) {
      const runtimes: readonly string[] = options?.runtimes ?? [BUILT_IN_RUNTIME];
      assertValid(typeof middleware === "function", "The tool result middleware must be a function");
      assertValid(
        runtimes.includes(BUILT_IN_RUNTIME),
        `runtimes does not include "${BUILT_IN_RUNTIME}", this host's only one`,
      );
      assertValid(
        declared.includes(BUILT_IN_RUNTIME),
        `The manifest does not list "${BUILT_IN_RUNTIME}" in contracts.agentToolResultMiddleware`,
      );
      const { remove } = hooks.registerHostHook(scope, "tool_result_middleware", async (event, context) => {
        const { result } = (await middleware(event, { ...context, runtime: BUILT_IN_RUNTIME })) ?? event;
        const isWellFormed =
          isRecord(result) &&
          Array.isArray(result.content) &&
          toContentBlocks(result.content).length === result.content.length;
        if (!isWellFormed) throw new TypeError("result.content must be an array of text and image blocks");
        return { result: { ...result, isError: result.isError ?? event.result.isError } };
      });
      return { names: [BUILT_IN_RUNTIME], remove };
    },
  };
}
