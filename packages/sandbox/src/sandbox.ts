import { assertEnforceable } from "@oc/config";
import { type Clock, systemClock } from "@oc/core";
import { createSystem, type RunCommand } from "@oc/system";
import { findConfinementError } from "./confinement.ts";
import { buildContainerSpec } from "./container-spec.ts";
import { createContainers } from "./containers.ts";
import { createDockerAdapter } from "./docker.ts";
import type { SandboxAdapter } from "./port.ts";
import { resolveSandboxSession, type SandboxSession } from "./settings.ts";
import type { Authority, AuthorityParams, PluginSandbox } from "./types.ts";

export interface SandboxDeps {
  sessions: { getSessionEntry(params: { agentId: string; sessionKey: string }): object | undefined };
  /** Included in container names, to separate installations that share an engine. */
  stateDir?: string;
  /** Default: the `docker` command, through `runCommand`. */
  adapter?: SandboxAdapter;
  runCommand?: RunCommand;
  clock?: Clock;
}

export interface Sandbox extends PluginSandbox {
  forPlugin(): PluginSandbox;
  /** Waits for the containers that are being prepared. Containers keep running after `close`. */
  close(): Promise<void>;
}

/** Creates the sandbox service. It starts no container until `prepareWorkspaceAuthority` is called. */
export function createSandbox(deps: SandboxDeps): Sandbox {
  const { sessions, stateDir = "", clock = systemClock } = deps;
  const engine = deps.adapter ?? createDockerAdapter(deps.runCommand ?? createSystem().runCommandWithTimeout);
  const containers = createContainers(engine, clock);

  function resolveAuthority(params: AuthorityParams, session: SandboxSession): Authority {
    const { agentId, sessionKey, sandboxed, settings } = session;
    // A run with an unqualified session key stores its entry under that key, so both keys are checked.
    const findErrorForKey = (key: string): string | undefined =>
      findConfinementError(params, session, sessions.getSessionEntry({ agentId, sessionKey: key }) ?? {});
    const confinementError =
      sandboxed && [...new Set([sessionKey, params.sessionKey])].map(findErrorForKey).find(Boolean);
    return {
      sandboxed,
      workspaceAccess: settings.workspaceAccess ?? "none",
      ...(confinementError && { confinementError }),
    };
  }

  const api: PluginSandbox = {
    resolveWorkspaceAuthority: (params) => resolveAuthority(params, resolveSandboxSession(params)),
    async prepareWorkspaceAuthority(params) {
      const session = resolveSandboxSession(params);
      const authority = resolveAuthority(params, session);
      if (authority.sandboxed && !authority.confinementError) {
        assertEnforceable(params.config, "sandbox");
        const spec = buildContainerSpec(session.settings, params.workspaceDir);
        await containers.ensure([stateDir, session.agentId, session.sessionKey], spec);
      }
      return authority;
    },
  };
  return { ...api, forPlugin: () => ({ ...api }), close: containers.idle };
}
