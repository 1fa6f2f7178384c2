import { exceedsBytes, type PluginScope } from "@oc/core";
import type { Sessions } from "@oc/session-store";
import type { Connections } from "./connections.ts";
import { GatewayError } from "./errors.ts";
import { isScope } from "./scopes.ts";
import type { GatewayEvents } from "./types.ts";

const EVENT_NAME = /^[a-z][a-z0-9_-]*$/;
const MAX_PAYLOAD_BYTES = 1024 * 1024;

const createInvalidEventError = (message: string): GatewayError => new GatewayError("GATEWAY_EVENT_INVALID", message);

export function createPluginEvents(plugin: PluginScope, connections: Connections, sessions?: Sessions): GatewayEvents {
  return {
    onSessionsChanged: (listener) => sessions?.onChange(listener) ?? (() => {}),
    emit(event, payload, options) {
      if (!EVENT_NAME.test(event))
        throw createInvalidEventError("An event's name is one word of lower-case letters, digits, _ and -");
      if (!isScope(options?.scope))
        throw createInvalidEventError(`The event ${event} needs a scope, such as { scope: "operator.read" }`);
      if (exceedsBytes(JSON.stringify(payload ?? null), MAX_PAYLOAD_BYTES)) {
        throw createInvalidEventError(
          `The payload of ${event} is over 1 MiB: send a notification, and let clients call a method for the rest`,
        );
      }
      connections.broadcast(`plugin.${plugin.id}.${event}`, payload, { scope: options.scope });
    },
  };
}
