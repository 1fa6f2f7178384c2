import { createRequire } from "node:module";
import { lazy } from "@oc/core";
import type * as IngressDrain from "@oc/ingress-drain";

// An optional peer, because it depends on the database driver. It is installed wherever a drain creates a lifecycle.
const loadIngressDrain = lazy((): typeof IngressDrain => createRequire(import.meta.url)("@oc/ingress-drain"));

/** Returns the `replyOptions` with which a turn adopts, defers or fails the ingress claim of `lifecycle`. */
export const bindIngressLifecycleToReplyOptions: typeof IngressDrain.bindIngressLifecycleToReplyOptions = (lifecycle) =>
  loadIngressDrain().bindIngressLifecycleToReplyOptions(lifecycle);
