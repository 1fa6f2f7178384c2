export { createTranscripts, type Transcripts, type TranscriptsDeps } from "./transcripts.ts";
export type { AppendResult, MessageEvent, TranscriptEvent, TranscriptHeader, TranscriptId } from "./types.ts";
