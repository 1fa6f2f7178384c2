// The packages that a host may never use, and that start-up therefore does not load, by their specifiers.
export * as "@oc/blob-store" from "@oc/blob-store";
export * as "@oc/gateway" from "@oc/gateway";
export * as "@oc/ingress-drain" from "@oc/ingress-drain";
export * as "@oc/ingress-queue" from "@oc/ingress-queue";
export * as "@oc/media" from "@oc/media";
export * as "@oc/sandbox" from "@oc/sandbox";
export * as "@oc/task-flow" from "@oc/task-flow";
