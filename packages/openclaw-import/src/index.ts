export { ImportError, type ImportErrorCode } from "./errors.ts";
export { importOpenClaw } from "./import-openclaw.ts";
export type * from "./types.ts";
