export { createTts, type Tts, type TtsDeps } from "./tts.ts";
export type * from "./types.ts";
