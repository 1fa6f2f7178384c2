export type { HostState } from "./gauges.ts";
export { createTelemetry, type Telemetry, type TelemetryDeps } from "./telemetry.ts";
