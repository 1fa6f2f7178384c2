// For operator commands. It is a separate entry point, so that they do not load the turn pipeline.
export { type DeliveryState, type PendingReply, parseStoredReply } from "./turn/pending-reply.ts";
