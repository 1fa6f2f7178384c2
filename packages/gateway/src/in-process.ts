import { type Clock, withTimeout } from "@oc/core";
import type { Dispatcher } from "./dispatcher.ts";
import { createUnavailableError, GatewayClientRequestError } from "./errors.ts";
import type { GatewayClient, RequestOptions, Respond } from "./types.ts";

export interface CallOptions extends RequestOptions {
  /** Default `["operator.admin"]`. */
  scopes?: readonly string[];
  /** The plugin on whose behalf the call is made. */
  pluginId?: string;
  /** Passed to the handler as `client.signal`. A call over a socket ignores it. */
  signal?: AbortSignal;
}

/** Calls a method as an operator, and resolves with the payload of its first response. */
export type Call = <T = unknown>(method: string, params?: object, options?: CallOptions) => Promise<T>;

export function withRequestTimeout<T>(
  clock: Clock,
  method: string,
  response: Promise<T>,
  timeoutMs?: number,
): Promise<T> {
  if (timeoutMs === undefined) return response;
  return withTimeout(clock, timeoutMs, response, () =>
    createUnavailableError(`gateway request timeout: ${method} took over ${timeoutMs} ms`),
  );
}

export function createInProcessCall(dispatcher: Dispatcher, clock: Clock, version: string): Call {
  return <T>(method: string, params: object = {}, options: CallOptions = {}) => {
    const { scopes = ["operator.admin"], pluginId, timeoutMs, signal } = options;
    const client: GatewayClient = {
      pluginId,
      signal,
      connect: {
        role: "operator",
        scopes: [...scopes],
        client: { id: "gateway-client", mode: "backend", version, platform: process.platform },
        caps: [],
        commands: [],
      },
    };
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const respond: Respond = (ok, payload, error) =>
      ok ? resolve(payload as T) : reject(new GatewayClientRequestError(error));
    void dispatcher
      .dispatch({ type: "req", id: crypto.randomUUID(), method, params }, client, respond)
      .then(() => reject(createUnavailableError(`The gateway method ${method} finished without a response`)));
    return withRequestTimeout(clock, method, promise, timeoutMs);
  };
}
