import type { Config } from "@oc/config";
import {
  getErrorMessage,
  isRecord,
  type Logger,
  type Redactor,
  type Registration,
  Registry,
  redactValue,
  trimToUndefined,
} from "@oc/core";
import type * as v from "valibot";
import type { Connections } from "./connections.ts";
import { createInvalidRequestError, createRegistrationError, type ErrorShape, toErrorShape } from "./errors.ts";
import { parseInput, type RequestFrame } from "./protocol.ts";
import { isScope, requireScopes, SCOPES, type Scope } from "./scopes.ts";
import type { GatewayClient, MethodCall, MethodHandler, MethodOptions, Respond } from "./types.ts";

const ADMIN_ONLY = /^(config|exec\.approvals|wizard|update)\./;

export interface Method {
  /** Who may call it: an operator with this scope, any operator, any node, or any connected client. */
  access: Scope | "operator" | "node" | "anyone";
  handler: MethodHandler;
}

export interface Dispatcher {
  /** Adds a plugin's method. Throws `GATEWAY_REGISTRATION_INVALID` for a duplicate name or an unknown scope. */
  register(name: string, handler: MethodHandler, options?: MethodOptions): Registration;
  listMethodNames(): string[];
  /** Checks the role, then the scope, then the parameters, and runs the handler. It never rejects. */
  dispatch(req: RequestFrame, client: GatewayClient, respond: Respond): Promise<void>;
}

interface DispatcherDeps {
  builtIn: Record<string, Method>;
  connections: Connections;
  config(): Config;
  redactor: Redactor;
  logger: Logger;
}

/** Defines a built-in method. Unlike a plugin's handler, `run` may throw a request error to send it. */
export function defineMethod<Schema extends v.GenericSchema>(
  access: Method["access"],
  schema: Schema,
  run: (params: v.InferOutput<Schema>, call: MethodCall) => unknown,
): Method {
  return {
    access,
    async handler(call) {
      try {
        return await run(parseInput(schema, call.params, `${call.req.method} params`), call);
      } catch (error) {
        return call.respond(false, undefined, toErrorShape(error));
      }
    },
  };
}

function assertAuthorized({ connect }: GatewayClient, access: Method["access"]): void {
  if (access === "anyone") return;
  if ((access === "node") !== (connect.role === "node"))
    throw createInvalidRequestError(`unauthorized role: ${connect.role}`);
  if (isScope(access)) requireScopes(connect.scopes, [access]);
}

export function createDispatcher({ builtIn, connections, config, redactor, logger }: DispatcherDeps): Dispatcher {
  const createDuplicateError = (name: string): Error =>
    createRegistrationError(`The method ${name} is already registered`);
  const methods = new Registry<Method>(createDuplicateError);
  for (const [name, method] of Object.entries(builtIn)) methods.register(name, method);

  function resolveCall(
    { method: name, params }: RequestFrame,
    client: GatewayClient,
  ): Method & Pick<MethodCall, "params"> {
    const method = methods.get(name);
    // Only an admin learns which methods do not exist.
    assertAuthorized(client, method?.access ?? "operator.admin");
    if (!method) throw createInvalidRequestError(`unknown method: ${name}`);
    const rawParams = params ?? {};
    if (!isRecord(rawParams)) throw createInvalidRequestError(`invalid ${name} params: they must be an object`);
    return { ...method, params: rawParams };
  }

  return {
    register(rawName, handler, options) {
      const name = trimToUndefined(rawName);
      const scope = options?.scope ?? "operator.admin";
      if (!name || typeof handler !== "function") throw createRegistrationError("A method needs a name and a handler");
      if (!isScope(scope)) throw createRegistrationError(`The scope of ${name} must be one of ${SCOPES.join(", ")}`);
      if (name === "connect") throw createDuplicateError(name);
      return methods.register(name, { access: ADMIN_ONLY.test(name) ? "operator.admin" : scope, handler });
    },

    listMethodNames: () => methods.listIds(),

    async dispatch(req, client, send) {
      let resolved: ReturnType<typeof resolveCall>;
      try {
        resolved = resolveCall(req, client);
      } catch (error) {
        return send(false, undefined, toErrorShape(error));
      }
      const { access, handler, params } = resolved;
      let responded = false;
      const respond: Respond = (ok, payload, error) => {
        responded = true;
        send(Boolean(ok), payload, error && (redactValue(redactor, error) as ErrorShape));
      };
      const broadcastEvent = (event: string, payload: unknown): void =>
        connections.broadcast(event, payload, { scope: isScope(access) ? access : "operator.admin" });
      try {
        const context = { getRuntimeConfig: config, logGateway: logger, broadcast: broadcastEvent };
        const value = await handler({ params, client, req, respond, context });
        if (!responded && value !== undefined) respond(true, value);
      } catch (error) {
        const message = getErrorMessage(error);
        logger.error(`The gateway method ${req.method} failed: ${message}`);
        if (!responded) respond(false, undefined, { code: "UNAVAILABLE", message });
      }
    },
  };
}
