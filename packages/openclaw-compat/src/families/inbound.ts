// The path of an inbound message: ingress, routing, its context and its turn.
import { createChannelExports } from "../bindings/channel-exports.ts";
import { createMonitorExports } from "../channel/ingress-monitor.ts";
import type { SdkContext } from "../sdk-context.ts";
import { createRejection } from "../stubs/define-no-ops.ts";

export { isStopRequest as isAbortRequestText } from "@oc/channel";
export {
  bindIngressLifecycleToReplyOptions,
  createChannelIngressDrain,
  DEFAULT_INGRESS_ADOPTION_STALL_MS,
  DEFAULT_INGRESS_RETRY_DEAD_LETTER_MIN_AGE_MS,
  DEFAULT_INGRESS_RETRY_MAX_ATTEMPTS,
  runDrain,
} from "@oc/ingress-drain";
export { createTypingCallbacks } from "../bindings/channel-exports.ts";
export * from "../channel/history.ts";
export * from "../channel/inbound.ts";
export * from "../channel/inbound-media.ts";
export * from "../channel/ingress-lifecycles.ts";
export * from "../channel/routing.ts";
export * from "../channel/status.ts";

/** The host's own reply generation, as a `replyResolver`. The host recognizes it and does not call it. */
export const getReplyFromConfig = Object.assign(createRejection("calling getReplyFromConfig directly"), {
  isHostResolver: true,
});

export function bindExports({
  pluginRuntime: { channel, state },
}: SdkContext): ReturnType<typeof createChannelExports> & ReturnType<typeof createMonitorExports> {
  return { ...createChannelExports(channel), ...createMonitorExports(state) };
}
