export type { MediaUnderstandingDeps } from "./deps.ts";
export type * from "./types.ts";
export { createMediaUnderstanding, type MediaUnderstanding } from "./understanding.ts";
export { createVisionMethods } from "./vision.ts";
