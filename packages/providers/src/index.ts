export { omitKeywords } from "./ai-sdk/tool-schema.ts";
export { complete, createLlm, type Llm, type LlmOptions } from "./create-llm.ts";
export { createTransports, type ProvidersDeps } from "./transports.ts";
export type { VendorDeps } from "./vendor/endpoint.ts";
