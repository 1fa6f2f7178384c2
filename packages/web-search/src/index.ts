export type * from "./types.ts";
export { createWebSearch, type WebSearch, type WebSearchDeps } from "./web-search.ts";
