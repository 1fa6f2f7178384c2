export { IngressError, type IngressErrorCode } from "./errors.ts";
export { createIngressQueues, type IngressQueues, type IngressQueuesDeps } from "./ingress-queues.ts";
export type * from "./port.ts";
export { createSqlIngressAdapter } from "./sql/adapter.ts";
export { schema as ingressSchema } from "./sql/schema.ts";
export type * from "./types.ts";
export { MAX_KEY_BYTES, validateLimit, validateNumber, validateOrder } from "./validation.ts";
