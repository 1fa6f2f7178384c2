import { trimToUndefined } from "@oc/core";
import type { ModelChoice } from "@oc/llm-host";
import type { SessionEntry } from "@oc/session-store";
import type { HookMap } from "../hooks/hook-map.ts";
import type { RunParams, TurnOptions } from "../run-types.ts";

type Selection = Omit<ModelChoice, "config" | "agentId">;

/** Selects the model by precedence: a locked session entry, a hook, `params`, the session entry, the agent's config. */
export function selectModel(
  params: Partial<RunParams>,
  entry: SessionEntry,
  hookResult?: HookMap["before_model_resolve"]["result"],
): Selection {
  const isLocked = entry.modelSelectionLocked === true;
  const sessionChoice = { provider: entry.providerOverride, model: entry.modelOverride };
  const choices = [
    isLocked ? sessionChoice : { provider: hookResult?.providerOverride, model: hookResult?.modelOverride },
    { provider: params.provider, model: params.model },
    sessionChoice,
  ];
  const choice = choices.find(({ provider, model }) => trimToUndefined(provider) ?? trimToUndefined(model));
  const sessionProfileId = !choice || choice === sessionChoice ? trimToUndefined(entry.authProfileOverride) : undefined;
  return {
    ...choice,
    authProfileId: params.authProfileId ?? sessionProfileId,
    fallbacks: isLocked ? [] : params.modelFallbacksOverride,
  };
}

/** Applies `configuredModel` if `choice` selects no model. A heartbeat's also overrides the session's selection. */
export function applyConfiguredModel(
  choice: Selection,
  { configuredModel: { primary, fallbacks } = {} }: TurnOptions,
  entry: SessionEntry,
  trigger?: string,
): Selection {
  if (!trimToUndefined(primary) || entry.modelSelectionLocked) return choice;
  const isSessionChoice = choice.provider === entry.providerOverride && choice.model === entry.modelOverride;
  const isOverridden = (choice.provider || choice.model) && !(trigger === "heartbeat" && isSessionChoice);
  return isOverridden ? choice : { model: primary, fallbacks: fallbacks ?? choice.fallbacks };
}
