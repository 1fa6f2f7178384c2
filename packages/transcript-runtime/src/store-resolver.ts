import { join } from "node:path";
import {
  DEFAULT_AGENT_ID,
  type Env,
  normalizeAgentId,
  normalizeSessionKey,
  parseSessionKey,
  resolveStateDir,
  resolveUserPath,
  trimToUndefined,
} from "@oc/core";
import { TranscriptError } from "./errors.ts";
import type { StoreScope } from "./types.ts";

export interface StoreSettings {
  stateDir?: string;
  env?: Env;
  /** The config's `session.store`. */
  configuredStore?(): string | undefined;
  /** Returns the agent of a `storePath` for which neither the path nor the call names one. Default: `main`. */
  defaultAgentId?(): string;
}

export interface ResolvedStore {
  agentId: string;
  /** The normalized key, or `""` if the scope has none. */
  sessionKey: string;
  /**
   * The agent id for an agent's own store, which is thus independent of the state
   * directory. Else `<agentId>:<path>`.
   */
  store: string;
}

/** Resolves `storePath`, `agentId` and `sessionKey` to the name under which a store's rows are stored. */
export interface StoreResolver {
  resolveStorePath(store: string | undefined, options?: { agentId?: string; env?: Env }): string;
  resolve(scope: StoreScope, fallbackAgentId?: () => string): ResolvedStore;
}

const AGENT_PATH = /[\\/]agents[\\/]([^\\/]+)[\\/]sessions[\\/]sessions\.json$/;

const createAgentRequiredError = (): TranscriptError =>
  new TranscriptError(
    "SESSION_AGENT_REQUIRED",
    "No agent is specified: pass agentId, or a sessionKey that starts with agent:<id>:",
  );

export function createStoreResolver(settings: StoreSettings): StoreResolver {
  const { env: hostEnv = process.env, stateDir = resolveStateDir(hostEnv), configuredStore } = settings;
  const { defaultAgentId = () => DEFAULT_AGENT_ID } = settings;
  const hasOtherStateDirectory = (env: Env | undefined): env is Env =>
    env !== undefined && trimToUndefined(env.OPENCLAW_STATE_DIR) !== undefined && env !== process.env && env !== hostEnv
      ? env.OPENCLAW_STATE_DIR !== hostEnv.OPENCLAW_STATE_DIR
      : false;
  /**
   * Caches the last path that resolved to an agent's own store. Callers repeat one, and
   * resolving costs as much as a read.
   */
  let cachedOwnStore: { storePath: string; agentId: string; template: string | undefined } | undefined;

  const resolveStorePath: StoreResolver["resolveStorePath"] = (store, { agentId, env } = {}) => {
    const stateDirectory = hasOtherStateDirectory(env) ? resolveStateDir(env) : stateDir;
    const template = trimToUndefined(store) ?? join(stateDirectory, "agents", "{agentId}", "sessions", "sessions.json");
    if (template.includes("{agentId}") && !trimToUndefined(agentId)) throw createAgentRequiredError();
    return resolveUserPath(template.replaceAll("{agentId}", normalizeAgentId(agentId)), env ?? hostEnv);
  };

  function findOwnerAgentId(path: string, template: string | undefined): string | undefined {
    const [prefix = "", suffix] = template ? resolveUserPath(template, hostEnv).split("{agentId}") : [];
    const configured = suffix !== undefined && path.startsWith(prefix) && path.slice(prefix.length);
    const id = configured ? (suffix ? configured.split(suffix)[0] : configured) : undefined;
    if (id && resolveStorePath(template, { agentId: id }) === path) return id;
    const pathAgentId = AGENT_PATH.exec(path)?.[1];
    return pathAgentId && normalizeAgentId(pathAgentId);
  }

  function resolveStore(scope: StoreScope, fallbackAgentId?: () => string): ResolvedStore {
    const { storePath, env } = scope;
    const sessionKey = typeof scope.sessionKey === "string" ? normalizeSessionKey(scope.sessionKey) : "";
    const requestedAgentId = trimToUndefined(scope.agentId)
      ? normalizeAgentId(scope.agentId)
      : parseSessionKey(sessionKey)?.agentId;
    const template = configuredStore?.();
    if (requestedAgentId && !env) {
      const isCached =
        cachedOwnStore?.storePath === storePath &&
        cachedOwnStore?.agentId === requestedAgentId &&
        cachedOwnStore.template === template;
      if (!storePath || isCached) return { agentId: requestedAgentId, sessionKey, store: requestedAgentId };
    }

    const requestedPath = storePath?.trim() ? resolveUserPath(storePath, env ?? hostEnv) : undefined;
    const owner = requestedPath && findOwnerAgentId(requestedPath, template);
    const agentId = requestedAgentId ?? owner ?? (requestedPath ? defaultAgentId() : fallbackAgentId?.());
    if (!agentId) throw createAgentRequiredError();
    if (owner && owner !== agentId) {
      throw new TranscriptError(
        "SESSION_AGENT_MISMATCH",
        `storePath ${requestedPath} does not belong to the agent "${agentId}"`,
      );
    }
    const path = requestedPath ?? resolveStorePath(template, { agentId, env });
    const isOwnStore = [template, undefined].some((store) => resolveStorePath(store, { agentId }) === path);
    if (isOwnStore && storePath && !env) cachedOwnStore = { storePath, agentId, template };
    return { agentId, sessionKey, store: isOwnStore ? agentId : `${agentId}:${path}` };
  }

  return { resolveStorePath, resolve: resolveStore };
}
