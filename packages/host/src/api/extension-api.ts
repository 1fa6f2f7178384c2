import { type PluginScope, trimToUndefined } from "@oc/core";
import type { AgentEventsApi, ExtensionApi, SessionControlsApi, SessionStateApi } from "@oc/plugin-sdk";
import type { Runtime } from "@oc/runtime";
import { createRegistrationError } from "../errors.ts";
import type { Registrations } from "./registrations.ts";

/** The manifest's `contracts` that a registration requires. */
export interface ExtensionContracts {
  trustedToolPolicies?: string[];
  agentToolResultMiddleware?: string[];
}

/** Creates the members of `api` that extend runs and sessions, for one load of a plugin. */
export function createExtensionApi(
  { agent, gateway }: Pick<Runtime, "agent" | "gateway">,
  scope: PluginScope,
  contracts: ExtensionContracts | undefined,
  registrations: Registrations,
): ExtensionApi {
  const { subscribe, emitAgentEvent, runContext } = agent.runEventsFor(scope);
  const state: SessionStateApi = {
    registerSessionExtension: registrations.createMethod("sessionExtensions", (extension) =>
      agent.sessionExtensions.register(scope, extension),
    ),
  };
  const controls: SessionControlsApi = {
    registerSessionAction: registrations.createMethod("sessionActions", (action) =>
      gateway.sessionControls.registerAction(scope, action),
    ),
    registerControlUiDescriptor: registrations.createMethod("uiDescriptors", (descriptor) =>
      gateway.sessionControls.registerDescriptor(scope, descriptor),
    ),
  };
  const events: AgentEventsApi = {
    registerAgentEventSubscription: registrations.createMethod("eventSubscriptions", subscribe),
    emitAgentEvent,
  };

  return {
    ...state,
    ...controls,
    ...events,
    ...runContext,
    session: { state, controls },
    agent: { events },
    runContext,
    registerTrustedToolPolicy: registrations.createMethod("toolPolicies", (policy) =>
      agent.toolInterceptors.registerPolicy(scope, policy, contracts?.trustedToolPolicies),
    ),
    registerAgentToolResultMiddleware: registrations.createMethod("toolResultMiddleware", (middleware, options) =>
      agent.toolInterceptors.registerMiddleware(scope, middleware, options, contracts?.agentToolResultMiddleware),
    ),
    registerTextTransforms: registrations.createMethod("textTransforms", (transforms) =>
      agent.textTransforms.register(scope, transforms),
    ),
    registerToolMetadata: registrations.createMethod("toolMetadata", (metadata) => {
      const toolName = trimToUndefined(metadata?.toolName);
      if (!toolName) throw createRegistrationError("Tool metadata requires a toolName");
      return { names: [toolName], remove() {} };
    }),
  };
}
