import { type Clock, getErrorMessage, type Registration, Registry, trimToUndefined, withTimeout } from "@oc/core";
import type { Service, ServiceContext } from "@oc/plugin-sdk";
import { createRegistrationError } from "../errors.ts";

/** How long the host waits for one `start` or `stop` call. Some services never return from `start`. */
const SERVICE_TIMEOUT_MS = 5000;

interface ServiceEntry {
  service: Service;
  getContext(): ServiceContext;
  started: boolean;
}

/** The background services that plugins have registered. A failure is logged and affects no other service. */
export interface Services {
  /** Throws `PLUGIN_REGISTRATION_INVALID` if `service` lacks `id` or `start`, or its id is already registered. */
  register(service: Service, getContext: () => ServiceContext): Registration;
  /** Starts the services that are not running, in registration order. */
  start(): Promise<void>;
  /** Stops the running services with these `ids`, or all, in reverse order. */
  stop(ids?: readonly string[]): Promise<void>;
}

export function createServices(clock: Clock): Services {
  const registry = new Registry<ServiceEntry>((id) =>
    createRegistrationError(`The service id "${id}" is already registered`),
  );

  async function transitionService(entry: ServiceEntry, action: "start" | "stop"): Promise<void> {
    if (entry.started === (action === "start")) return;
    entry.started = action === "start";
    const { service } = entry;
    const context = entry.getContext();
    const completion = Promise.try(() => service[action]?.(context)).catch((error: unknown) =>
      context.logger.error(`The service ${service.id} did not ${action}: ${getErrorMessage(error)}`),
    );
    await withTimeout(clock, SERVICE_TIMEOUT_MS, completion).catch(() =>
      context.logger.warn(`The service ${service.id} did not ${action} within ${SERVICE_TIMEOUT_MS} ms; continuing`),
    );
  }

  return {
    register(service, getContext) {
      const id = trimToUndefined(service?.id);
      if (!id || typeof service.start !== "function") {
        throw createRegistrationError("A service requires an id and a start function");
      }
      return registry.register(id, { service, getContext, started: false });
    },
    async start() {
      for (const entry of registry.list()) await transitionService(entry, "start");
    },
    async stop(ids) {
      for (const entry of registry.list().reverse())
        if (!ids || ids.includes(entry.service.id.trim())) await transitionService(entry, "stop");
    },
  };
}
