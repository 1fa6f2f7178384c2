import type { Logger } from "@oc/core";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { TextTransformRegistry } from "../hooks/text-transforms.ts";
import { warnOnChange } from "../settings/warn-on-change.ts";
import type { Backend } from "./types.ts";

// A harness or a CLI backend calls its own model and tools, so the hooks of the built-in loop do not run.

interface SkippedHooksDeps {
  hooks: Pick<HookBus, "listPluginIds">;
  textTransforms: Pick<TextTransformRegistry, "listPluginIds">;
  logger: Logger;
}

/** Describes the trusted tool policy that a backend with its own tools would bypass, if any. */
export function findPolicyRestriction(hooks: SkippedHooksDeps["hooks"]): string | undefined {
  const [pluginId] = hooks.listPluginIds("trusted_tool_policy");
  return pluginId && `the trusted tool policy of the plugin ${pluginId}`;
}

/** Logs the plugins' registrations that have no effect on `backend`, once until they change. */
export function reportSkippedHooks({ hooks, textTransforms, logger }: SkippedHooksDeps, backend: Backend): void {
  const pluginIdsByName = {
    ...(backend.hasNativeTools && {
      before_tool_call: hooks.listPluginIds("before_tool_call"),
      registerAgentToolResultMiddleware: hooks.listPluginIds("tool_result_middleware"),
    }),
    before_agent_finalize: hooks.listPluginIds("before_agent_finalize"),
    registerTextTransforms: textTransforms.listPluginIds(),
  };
  const skipped = Object.entries(pluginIdsByName)
    .flatMap(([name, pluginIds]) => pluginIds.map((pluginId) => `${name} of the plugin ${pluginId}`))
    .join(", ");
  const warning = skipped && `The backend "${backend.id}" calls its own model and tools, and does not apply ${skipped}`;
  warnOnChange(logger, `skipped hooks:${backend.id}`, warning);
}
