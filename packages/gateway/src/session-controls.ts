import { createJsonSchemaCheck } from "@oc/config";
import {
  getErrorMessage,
  isRecord,
  type Json,
  type Logger,
  type MaybePromise,
  type PluginScope,
  type Registration,
  Registry,
  trimToUndefined,
} from "@oc/core";
import * as v from "valibot";
import { defineMethod, type Method } from "./dispatcher.ts";
import { createInvalidRequestError, createRegistrationError, createUnavailableError } from "./errors.ts";
import { nonEmptyString, optionalString } from "./protocol.ts";
import { isScope, requireScopes, SCOPES, type Scope } from "./scopes.ts";

const SURFACES = ["session", "tool", "run", "settings", "tab", "widget"] as const;

const actionParams = v.object({
  pluginId: nonEmptyString,
  actionId: nonEmptyString,
  sessionKey: optionalString,
  payload: v.optional(v.unknown()),
});

/** The response of `plugins.sessionAction`. The host only forwards `reply` and `continueAgent`. */
export type SessionActionResult =
  | { ok?: true; result?: Json; reply?: Json; continueAgent?: boolean }
  | { ok: false; error: string; code?: string; details?: Json };

/** The argument of `api.session.controls.registerSessionAction`. */
export interface SessionAction {
  /** Unique within the plugin. */
  id: string;
  description?: string;
  /** The JSON Schema of `payload`. */
  schema?: object;
  /** The caller needs all of them. Default `["operator.write"]`. */
  requiredScopes?: readonly Scope[];
  /** If it throws, the caller receives `UNAVAILABLE`. */
  handler(context: {
    pluginId: string;
    actionId: string;
    sessionKey?: string;
    payload?: Json;
    client: { connId?: string; scopes: string[] };
    // biome-ignore lint/suspicious/noConfusingVoidType: a handler with no return statement must fit
  }): MaybePromise<SessionActionResult | void>;
}

/** The argument of `api.session.controls.registerControlUiDescriptor`: a control that a client may display. */
export interface ControlUiDescriptor {
  /** Unique within the plugin. */
  id: string;
  surface: (typeof SURFACES)[number];
  label: string;
  description?: string;
  schema?: Json;
  requiredScopes?: readonly Scope[];
}

/** The actions and descriptors that plugins offer to gateway clients. Both methods throw `GATEWAY_REGISTRATION_INVALID`. */
export interface SessionControls {
  registerAction(scope: PluginScope, action: SessionAction): Registration;
  registerDescriptor(scope: PluginScope, descriptor: ControlUiDescriptor): Registration;
}

const getRegistryKey = (pluginId: string, id: string): string => JSON.stringify([pluginId, id]);

function addControl<Entry extends Pick<SessionAction, "id" | "requiredScopes">>(
  registry: Registry<Entry>,
  pluginId: string,
  entry: Entry,
): Registration {
  const id = trimToUndefined(entry.id);
  const { requiredScopes = [] } = entry;
  if (!id) throw createRegistrationError("A session control requires an id");
  if (!Array.isArray(requiredScopes) || !requiredScopes.every(isScope))
    throw createRegistrationError(`The requiredScopes of "${id}" must be among ${SCOPES.join(", ")}`);
  return { names: [id], remove: registry.register(getRegistryKey(pluginId, id), entry).remove };
}

export function createSessionControls(logger: Logger): SessionControls & { methods: Record<string, Method> } {
  const createDuplicateError = (_: string, { id }: { id: string }): Error =>
    createRegistrationError(`The id "${id}" is already registered`);
  const actions = new Registry<SessionAction>(createDuplicateError);
  const descriptors = new Registry<ControlUiDescriptor & { pluginId: string }>(createDuplicateError);
  const checkPayload = createJsonSchemaCheck({ coerce: false });

  const runAction = defineMethod("operator", actionParams, async (params, { client: { connId, connect } }) => {
    const { pluginId, actionId, payload } = params;
    const name = `${pluginId}/${actionId}`;
    const action = actions.get(getRegistryKey(pluginId, actionId));
    requireScopes(connect.scopes, action?.requiredScopes?.length ? action.requiredScopes : ["operator.write"]);
    if (!action) throw createUnavailableError(`unknown session action: ${name}`);
    const validationError = action.schema && checkPayload(action.schema, payload, "payload");
    if (validationError) throw createInvalidRequestError(`invalid payload for ${name}: ${validationError}`);
    try {
      const client = { connId, scopes: [...connect.scopes] };
      const result: unknown = (await action.handler({ ...params, payload: payload as Json, client })) ?? {};
      if (!isRecord(result)) throw new TypeError("its handler must return an object");
      return JSON.parse(JSON.stringify({ ...result, ok: result.ok !== false }));
    } catch (error) {
      logger.error(`The session action ${name} failed: ${getErrorMessage(error)}`);
      throw createUnavailableError(`The session action ${name} failed`);
    }
  });

  return {
    methods: {
      "plugins.sessionAction": runAction,
      "plugins.uiDescriptors": defineMethod("operator.read", v.object({}), () => ({
        ok: true,
        descriptors: structuredClone(descriptors.list()),
      })),
    },
    registerAction({ id: pluginId }, action) {
      if (typeof action?.handler !== "function") throw createRegistrationError("A session action requires a handler");
      return addControl(actions, pluginId, action);
    },
    registerDescriptor({ id: pluginId }, descriptor) {
      if (!trimToUndefined(descriptor?.label) || !SURFACES.includes(descriptor.surface))
        throw createRegistrationError(`A descriptor requires a label, and a surface among ${SURFACES.join(", ")}`);
      return addControl(descriptors, pluginId, JSON.parse(JSON.stringify({ ...descriptor, pluginId })));
    },
  };
}
