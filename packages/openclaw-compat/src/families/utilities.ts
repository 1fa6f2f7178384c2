// Helpers for strings, numbers, errors, files and async work, which depend on no host.
export { isRecord } from "@oc/core";
export { PLUGIN_API_VERSION as VERSION } from "../plugin-api-version.ts";
export * from "../util/async.ts";
export { pruneMapToMaxSize } from "../util/collections.ts";
export * from "../util/errors.ts";
export * from "../util/files.ts";
export * from "../util/local-files.ts";
export * from "../util/numbers.ts";
export * from "../util/processes.ts";
export * from "../util/retry.ts";
export * from "../util/strings.ts";
export * from "../util/time.ts";
export * from "../util/tool-params.ts";
export * from "../util/values.ts";
