import { Registry, trimToUndefined } from "@oc/core";
import type { LifecycleApi, RuntimeLifecycle } from "@oc/plugin-sdk";
import type { Runtime } from "@oc/runtime";
import { createRegistrationError } from "../errors.ts";
import type { Registrations } from "./registrations.ts";

/** Creates `api.lifecycle` for one load of the plugin `pluginId`. */
export function createLifecycleApi(
  cleanups: Runtime["agent"]["cleanups"],
  pluginId: string,
  registrations: Registrations,
): LifecycleApi {
  const controller = new AbortController();
  const lifecycles = new Registry<RuntimeLifecycle>((id) =>
    createRegistrationError(`The lifecycle id "${id}" is already registered`),
  );
  registrations.onDispose((reason) => {
    controller.abort();
    return cleanups.runForPlugin(pluginId, reason);
  });

  return {
    signal: controller.signal,
    onDispose(callback) {
      const remove = cleanups.add({
        pluginId,
        name: "onDispose",
        cleanup: ({ sessionKey }) => sessionKey ?? callback(),
      });
      // Asynchronous work can acquire a resource after the unload.
      if (controller.signal.aborted) void cleanups.runForPlugin(pluginId, "disable");
      return remove;
    },
    registerRuntimeLifecycle: registrations.createMethod("lifecycles", (lifecycle: RuntimeLifecycle) => {
      const id = trimToUndefined(lifecycle?.id);
      if (!id) throw createRegistrationError("A runtime lifecycle requires an id");
      const { names } = lifecycles.register(id, lifecycle);
      return {
        names,
        remove: cleanups.add({ pluginId, name: id, cleanup: (context) => lifecycle.cleanup?.(context) }),
      };
    }),
  };
}
