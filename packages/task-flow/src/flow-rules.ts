// Pure functions that create and change flows. The caller supplies storage and time.
import { trimToUndefined } from "@oc/core";
import { ACTIVE_STATUSES, FLOW_STATUSES, type Flow, NOTIFY_POLICIES } from "./records.ts";
import type { Binding, Mutation, MutationResult, NewFlow } from "./types.ts";
import { requireText, validateEnum, validateOptionalTime } from "./validation.ts";

export function createFlow({ sessionKey, requesterOrigin }: Binding, params: NewFlow, now: number): Flow {
  const createdAt = validateOptionalTime("createdAt", params?.createdAt) ?? now;
  return {
    flowId: crypto.randomUUID(),
    syncMode: "managed",
    ownerKey: sessionKey,
    requesterOrigin,
    controllerId: requireText("controllerId", params?.controllerId).trim(),
    revision: 0,
    status: validateEnum("status", params.status ?? "queued", FLOW_STATUSES),
    notifyPolicy: validateEnum("notifyPolicy", params.notifyPolicy ?? "done_only", NOTIFY_POLICIES),
    goal: requireText("goal", params.goal),
    currentStep: trimToUndefined(params.currentStep),
    stateJson: params.stateJson,
    waitJson: params.waitJson,
    cancelRequestedAt: validateOptionalTime("cancelRequestedAt", params.cancelRequestedAt),
    createdAt,
    updatedAt: validateOptionalTime("updatedAt", params.updatedAt) ?? createdAt,
    endedAt: validateOptionalTime("endedAt", params.endedAt),
  };
}

/** The fields that a mutation sets. An `undefined` value clears its field. */
export type Patch = Partial<Flow> & { updatedAt: number };

type MutableField = "currentStep" | "blockedTaskId" | "blockedSummary" | "stateJson" | "waitJson";

const UNBLOCK_PATCH = { waitJson: null, blockedTaskId: undefined, blockedSummary: undefined };

function pickDefinedFields(mutation: Mutation, ...fields: MutableField[]): Partial<Flow> {
  const definedFields = fields.filter((field) => mutation[field] !== undefined);
  return Object.fromEntries(
    definedFields.map((field) => [field, field.endsWith("Json") ? mutation[field] : trimToUndefined(mutation[field])]),
  );
}

const createReopenPatch = (mutation: Mutation, now: number): Patch => ({
  updatedAt: validateOptionalTime("updatedAt", mutation.updatedAt) ?? now,
  endedAt: undefined,
});

function createEndPatch(mutation: Mutation, now: number): Patch {
  const updatedAt = validateOptionalTime("updatedAt", mutation.updatedAt);
  const endedAt = validateOptionalTime("endedAt", mutation.endedAt);
  return { updatedAt: updatedAt ?? endedAt ?? now, endedAt: endedAt ?? updatedAt ?? now };
}

export const MUTATIONS = {
  setWaiting: (mutation, now) => ({
    status: trimToUndefined(mutation.blockedTaskId) || trimToUndefined(mutation.blockedSummary) ? "blocked" : "waiting",
    ...pickDefinedFields(mutation, "currentStep", "stateJson", "waitJson", "blockedTaskId", "blockedSummary"),
    ...createReopenPatch(mutation, now),
  }),
  resume: (mutation, now) => ({
    status: validateEnum("status", mutation.status ?? "queued", ACTIVE_STATUSES),
    ...UNBLOCK_PATCH,
    ...pickDefinedFields(mutation, "currentStep", "stateJson"),
    ...createReopenPatch(mutation, now),
  }),
  finish: (mutation, now) => ({
    status: "succeeded",
    ...UNBLOCK_PATCH,
    ...pickDefinedFields(mutation, "stateJson"),
    ...createEndPatch(mutation, now),
  }),
  fail: (mutation, now) => ({
    status: "failed",
    waitJson: null,
    ...pickDefinedFields(mutation, "stateJson", "blockedTaskId", "blockedSummary"),
    ...createEndPatch(mutation, now),
  }),
  requestCancel: (mutation, now) => ({
    cancelRequestedAt: validateOptionalTime("cancelRequestedAt", mutation.cancelRequestedAt) ?? now,
    updatedAt: now,
  }),
} satisfies Record<string, (mutation: Mutation, now: number) => Patch>;

export function applyPatch(flow: Flow, patch: Patch): Flow {
  return { ...flow, ...patch, revision: flow.revision + 1 };
}

export function markCancelled(flow: Flow, now: number): Flow {
  return applyPatch(flow, { status: "cancelled", ...UNBLOCK_PATCH, updatedAt: now, endedAt: now });
}

/** Returns the result for a mutation that must not be applied to `current`, or `undefined` if it may be. */
export function getRejection(current: Flow, expectedRevision: unknown): MutationResult | undefined {
  if (current.syncMode !== "managed") return { applied: false, code: "not_managed", current };
  if (current.status === "cancelled") return { applied: false, code: "cancelled", current };
  return current.revision === expectedRevision ? undefined : { applied: false, code: "revision_conflict", current };
}
