import type { Config } from "@oc/config";
import type { Logger } from "@oc/core";
import type { SessionChange } from "@oc/session-store";
import type { ErrorShape } from "./errors.ts";
import type { ConnectParams, RequestFrame } from "./protocol.ts";
import type { Scope } from "./scopes.ts";

/** The caller of a method. */
export interface GatewayClient {
  /** Its `connect` parameters, with the granted scopes instead of the requested ones. */
  connect: Pick<ConnectParams, "role" | "scopes" | "client" | "caps" | "commands">;
  /** Absent for a call made in process. */
  connId?: string;
  deviceId?: string;
  /** The plugin that made the call in process. */
  pluginId?: string;
  /** Aborts when the caller cancels a call made in process. */
  signal?: AbortSignal;
}

export type Respond = (ok: boolean, payload?: unknown, error?: ErrorShape) => void;

export interface MethodCall {
  params: Record<string, unknown>;
  client: GatewayClient;
  req: RequestFrame;
  respond: Respond;
  context: {
    getRuntimeConfig(): Config;
    logGateway: Logger;
    /** Sends an event to each connection that may call this method. */
    broadcast(event: string, payload: unknown): void;
  };
}

/** A value returned without responding means `respond(true, value)`. */
export type MethodHandler = (call: MethodCall) => unknown;

export interface MethodOptions {
  /** Default `operator.admin`. */
  scope?: Scope;
}

export interface RequestOptions {
  /** No default. On timeout the call rejects with `UNAVAILABLE`, and the handler continues. */
  timeoutMs?: number;
}

/** `api.runtime.gateway` */
export interface PluginGateway {
  /** Whether this process runs a gateway, not whether the caller may use it. */
  isAvailable(): Promise<boolean>;
  /** Calls a method with exactly `operator.write` and returns its first response. An untrusted plugin gets `FORBIDDEN`. */
  request<T = unknown>(method: string, params?: object, options?: RequestOptions): Promise<T>;
}

/** A service's `ctx.gatewayEvents` */
export interface GatewayEvents {
  /** Sends `plugin.<plugin id>.<event>` to the connections that have `scope`. Throws `GATEWAY_EVENT_INVALID`. */
  emit(event: string, payload: unknown, options: { scope: Scope }): void;
  /** Calls `listener` for each session that this process writes or deletes. Returns the function that unsubscribes. */
  onSessionsChanged(listener: (change: SessionChange) => unknown): () => void;
}
