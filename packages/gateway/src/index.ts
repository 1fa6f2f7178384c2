export { type ErrorShape, GatewayClientRequestError, GatewayError, type GatewayErrorCode } from "./errors.ts";
export { createGateway, type Gateway, type GatewayDeps } from "./gateway.ts";
export type { HttpHandler, HttpRoute } from "./http/routes.ts";
export type * from "./nodes/types.ts";
export type { DeviceAdapter } from "./pairing/port.ts";
export { createSqlDeviceAdapter, schema as deviceSchema } from "./pairing/sql.ts";
export type { Scope } from "./scopes.ts";
export type { ControlUiDescriptor, SessionAction, SessionActionResult } from "./session-controls.ts";
export type { GatewayClient, GatewayEvents, MethodCall, MethodHandler, MethodOptions, PluginGateway } from "./types.ts";
