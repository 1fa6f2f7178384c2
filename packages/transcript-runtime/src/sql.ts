// For a SQL store that changes transcripts in its own transactions.
export { schema as transcriptSchema } from "./sql/schema.ts";
export { createTranscript, removeTranscript } from "./sql/write.ts";
