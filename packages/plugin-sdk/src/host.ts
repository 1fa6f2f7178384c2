// The Standard Schema support that a host needs to implement `PluginApi`.
export { describeIssues, isStandardSchema } from "@oc/standard-schema";
export { withJsonSchema } from "./tools.ts";
