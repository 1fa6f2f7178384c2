// Previews of a reply that is still being generated.
export * from "../streaming/block-chunker.ts";
export * from "../streaming/draft-loop.ts";
export * from "../streaming/live-preview.ts";
export * from "../streaming/progress.ts";
export * from "../streaming/settings.ts";
export * from "../streaming/status-reactions.ts";
