export { createMediaGeneration, type MediaGeneration, type MediaGenerationDeps } from "./generation.ts";
export { findNearestShape } from "./geometry.ts";
export type * from "./types.ts";
