export { createKeyValueSessionAdapter } from "./key-value/sessions.ts";
export type { KeyRange, KeyValuePair, KeyValueStorage } from "./key-value/storage.ts";
