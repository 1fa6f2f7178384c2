export { bindIngressLifecycleToReplyOptions, type TurnAdoptionLifecycle } from "./bind-lifecycle.ts";
export { type AdoptionLostCode, IngressAdoptionLostError } from "./errors.ts";
export { createChannelIngressDrain, createIngressDrains, type IngressDrains } from "./ingress-drains.ts";
export { runDrain } from "./run-drain.ts";
export {
  DEFAULT_INGRESS_ADOPTION_STALL_MS,
  DEFAULT_INGRESS_RETRY_DEAD_LETTER_MIN_AGE_MS,
  DEFAULT_INGRESS_RETRY_MAX_ATTEMPTS,
  type DrainDeps,
} from "./settings.ts";
export type * from "./types.ts";
