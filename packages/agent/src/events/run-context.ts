import { getErrorMessage, type Json, type Logger, trimToUndefined } from "@oc/core";
import { stringifyPluginJson } from "../sessions/plugin-json.ts";
import type { RunStates } from "./run-states.ts";

/** `api.runContext`: a plugin's private, in-memory values for one run. They are copied on each write and read. */
export interface RunContextApi {
  /** Returns `false` if the run has ended, or `value` is not JSON of at most 256 KiB and 32 levels. */
  setRunContext(params: { runId: string; namespace: string; value?: Json; unset?: boolean }): boolean;
  getRunContext(params: { runId: string; namespace: string }): Json | undefined;
  /** Without `namespace`, removes all of the plugin's values for the run. */
  clearRunContext(params: { runId: string; namespace?: string }): void;
}

export function createRunContextApi(runs: RunStates, pluginId: string, logger: Logger): RunContextApi {
  const findValues = (runId: string): Map<string, string> | undefined => runs.find(runId)?.contexts?.get(pluginId);

  return {
    setRunContext({ runId, namespace, value, unset }) {
      const state = trimToUndefined(runId) && trimToUndefined(namespace) && runs.open(runId);
      if (!state) return false;
      state.contexts ??= new Map();
      const values = state.contexts.getOrInsert(pluginId, new Map());
      try {
        if (unset) values.delete(namespace);
        else values.set(namespace, stringifyPluginJson("value", value));
        return true;
      } catch (error) {
        logger.warn(`setRunContext of the plugin ${pluginId} failed: ${getErrorMessage(error)}`);
        return false;
      }
    },
    getRunContext({ runId, namespace }) {
      const json = findValues(runId)?.get(namespace);
      return json === undefined ? undefined : JSON.parse(json);
    },
    clearRunContext({ runId, namespace }) {
      if (namespace === undefined) findValues(runId)?.clear();
      else findValues(runId)?.delete(namespace);
    },
  };
}
