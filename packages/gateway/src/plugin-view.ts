import { type PluginScope, raceWithSignal } from "@oc/core";
import { createUnavailableError } from "./errors.ts";
import type { Call } from "./in-process.ts";
import type { Nodes } from "./nodes/nodes.ts";
import type { PluginNodes } from "./nodes/types.ts";
import { requireTrusted, type Scope } from "./scopes.ts";
import type { PluginGateway } from "./types.ts";

export interface PluginViewDeps {
  /** The gateway of this process, while it is listening. `stopSignal` aborts when it stops. */
  local(): { call: Call; openDuplex: Nodes["openDuplex"]; stopSignal: AbortSignal } | undefined;
  /** The call over a socket, in a CLI command. */
  remote(): Call | undefined;
}

export interface PluginView {
  gateway: PluginGateway;
  nodes: PluginNodes;
}

const WRITE_SCOPES: Scope[] = ["operator.write"];

function requireGateway<T>(gateway: T | undefined): T {
  if (gateway) return gateway;
  throw createUnavailableError(
    "This process runs no gateway: add a gateway block to the config, and call once the host has started",
  );
}

export function createPluginView(scope: PluginScope, { local, remote }: PluginViewDeps): PluginView {
  // `scope.trusted` is read for each call, because a config reload can revoke it.
  const { id: pluginId } = scope;
  const getLocalOrRemoteCall = (): Call => requireGateway(local()?.call ?? remote());
  return {
    gateway: {
      isAvailable: async () => local() !== undefined,
      async request(method, params, options) {
        requireTrusted(scope);
        return requireGateway(local()).call(method, params, {
          scopes: WRITE_SCOPES,
          pluginId,
          timeoutMs: options?.timeoutMs,
        });
      },
    },
    nodes: {
      list: async (options) => getLocalOrRemoteCall()("node.list", options, { scopes: WRITE_SCOPES, pluginId }),
      async invoke({ scopes, signal, idempotencyKey = crypto.randomUUID(), ...invocation }) {
        signal?.throwIfAborted();
        const options = { scopes: (scope.trusted && scopes) || WRITE_SCOPES, pluginId, signal };
        return raceWithSignal(
          getLocalOrRemoteCall()("node.invoke", { ...invocation, idempotencyKey }, options),
          signal,
        );
      },
      async openDuplex({ scopes = WRITE_SCOPES, idempotencyKey = crypto.randomUUID(), ...options }) {
        requireTrusted(scope);
        if (remote() && !local())
          throw createUnavailableError("A CLI command cannot use nodes.openDuplex: call it from a gateway method");
        const { openDuplex, stopSignal } = requireGateway(local());
        return openDuplex({ ...options, idempotencyKey }, { plugin: scope, scopes, stopSignal });
      },
    },
  };
}
