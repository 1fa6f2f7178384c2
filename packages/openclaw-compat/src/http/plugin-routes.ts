import { getErrorMessage } from "@oc/core";
import type { HttpRoute } from "@oc/gateway";
import { registerWebhookTarget } from "./webhook-targets.ts";

type PluginRoute = Omit<HttpRoute, "path"> & {
  path?: string | null;
  fallbackPath?: string | null;
  log?(message: string): void;
  /** By default a failure is only logged. */
  throwOnFailure?: boolean;
};
type TargetParams<Target extends { path: string }> = {
  targetsByPath: Map<string, Target[]>;
  target: Target;
  route: PluginRoute;
  onLastPathTargetRemoved?(params: { path: string }): void;
};

/** Creates the exports that add an HTTP route after `register` has returned. `addRoute` returns its undo function. */
export function createRouteExports(addRoute: (route: HttpRoute) => () => void, warn: (message: string) => void) {
  function registerPluginHttpRoute({ path, fallbackPath, log, throwOnFailure, ...route }: PluginRoute): () => void {
    try {
      return addRoute({ ...route, path: path?.trim() || fallbackPath || "" });
    } catch (error) {
      if (throwOnFailure) throw error;
      for (const report of [log, warn]) report?.(getErrorMessage(error));
      return () => {};
    }
  }

  const registerWebhookTargetWithPluginRoute = <Target extends { path: string }>({
    targetsByPath,
    target,
    route,
    onLastPathTargetRemoved,
  }: TargetParams<Target>) =>
    registerWebhookTarget(targetsByPath, target, {
      onFirstPathTarget: ({ path }) => registerPluginHttpRoute({ replaceExisting: true, ...route, path }),
      onLastPathTargetRemoved,
    });

  return { registerPluginHttpRoute, registerWebhookTargetWithPluginRoute };
}
