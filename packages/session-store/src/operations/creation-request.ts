import {
  formatSessionKey,
  isRecord,
  normalizeId,
  normalizeSessionKey,
  parseSessionKey,
  trimToUndefined,
} from "@oc/core";
import type { StoreResolver } from "@oc/transcript-runtime";
import { type ResolvedAddress, resolveWriteAddress, stripAgentPrefix } from "../entry/address.ts";
import { copyEntry, MAX_LABEL_LENGTH } from "../entry/entry.ts";
import { createSessionError } from "../errors.ts";
import { assertHarnessMatchesKey, type OwnerRegistry } from "../ownership/owners.ts";
import type { CreateParams, SessionConfig, SessionEntry } from "../types.ts";

/** The validated parameters of `createSessionEntry`. */
export interface CreationRequest {
  address: ResolvedAddress;
  label: string | undefined;
  /** The initial fields, which a recovered row must match. */
  fields: Partial<SessionEntry>;
  /** The JSON of an ACP binding. */
  binding: string | undefined;
  afterCreate: CreateParams["afterCreate"];
  isRecovery: boolean;
}

interface RequestDeps {
  stores: StoreResolver;
  owners: OwnerRegistry;
  defaultAgentId(config?: SessionConfig): string;
}

type OwnerFields = Pick<CreationRequest, "fields"> & { binding?: string };

const OWNER_FIELD_NAMES = ["agentHarnessId", "cliBackendId", "acpBackendId"];
const UNPREFIXED_KEYS = new Set(["", "global", "unknown"]);

function requireText(name: string, value: unknown): string {
  const text = trimToUndefined(value);
  if (text) return text;
  throw createSessionError("INVALID", `initialEntry.${name} must not be empty`);
}

function resolveCreationAddress(
  { stores, defaultAgentId }: Omit<RequestDeps, "owners">,
  { cfg, key, agentId: requestedAgentId }: CreateParams,
): ResolvedAddress {
  const normalizedKey = normalizeSessionKey(trimToUndefined(key) ?? "");
  const keyAgentId = parseSessionKey(normalizedKey)?.agentId;
  const agentId = trimToUndefined(requestedAgentId) ?? keyAgentId ?? defaultAgentId(cfg);
  const sessionKey =
    keyAgentId || UNPREFIXED_KEYS.has(normalizedKey)
      ? normalizedKey
      : formatSessionKey({ agentId, rest: normalizedKey });
  const storePath = cfg?.session?.store && stores.resolveStorePath(cfg.session.store, { agentId });
  return resolveWriteAddress(stores, { sessionKey, agentId, storePath });
}

/** Verifies that `caller` owns the harness, backend or key that `initial` names, and returns the owner's fields. */
function resolveOwnerFields(
  owners: OwnerRegistry,
  callerId: string,
  key: string,
  initialEntry: CreateParams["initialEntry"],
): OwnerFields {
  const presentFields = OWNER_FIELD_NAMES.filter(
    (field) => isRecord(initialEntry) && (initialEntry as SessionEntry)[field] !== undefined,
  );
  if (presentFields.length !== 1)
    throw createSessionError("NOT_OWNER", `initialEntry must name one owner: ${OWNER_FIELD_NAMES.join(" or ")}`);
  const createNotOwnerError = (kind: string, id: string): Error =>
    createSessionError(
      "NOT_OWNER",
      `The plugin "${callerId}" is not the owner of the ${kind} "${id}": register it first`,
    );

  if ("agentHarnessId" in initialEntry && initialEntry.agentHarnessId !== undefined) {
    if (owners.getHarnessOwner(initialEntry.agentHarnessId) !== callerId)
      throw createNotOwnerError("harness", initialEntry.agentHarnessId);
    return { fields: { agentHarnessId: normalizeId(initialEntry.agentHarnessId) } };
  }
  const isCli = "cliBackendId" in initialEntry && initialEntry.cliBackendId !== undefined;
  if (isCli && owners.getCliBackendOwner(initialEntry.cliBackendId) !== callerId)
    throw createNotOwnerError("backend", initialEntry.cliBackendId);
  if (!stripAgentPrefix(key).startsWith(`plugin:${callerId.toLowerCase()}:`)) {
    throw createSessionError("KEY_NAMESPACE", `The key of a CLI or ACP session must start with plugin:${callerId}:`);
  }
  if (isCli) {
    const backend = normalizeId(initialEntry.cliBackendId);
    requireText("cliSessionBinding.sessionId", initialEntry.cliSessionBinding?.sessionId);
    const selection = { providerOverride: backend, modelOverride: requireText("model", initialEntry.model) };
    return {
      fields: {
        pluginOwnerId: callerId,
        ...selection,
        cliSessionBindings: { [backend]: initialEntry.cliSessionBinding },
      },
    };
  }
  const acp = "acpBackendId" in initialEntry ? initialEntry : undefined;
  const binding = JSON.stringify({
    acpBackendId: requireText("acpBackendId", acp?.acpBackendId),
    acpSessionBinding: {
      acpAgentId: requireText("acpSessionBinding.acpAgentId", acp?.acpSessionBinding?.acpAgentId),
      agentSessionId: requireText("acpSessionBinding.agentSessionId", acp?.acpSessionBinding?.agentSessionId),
    },
  });
  return { fields: { pluginOwnerId: callerId }, binding };
}

/** Validates and copies `params`. It performs every check that does not depend on the stored row. */
export function validateCreation(deps: RequestDeps, callerId: string, params: CreateParams): CreationRequest {
  const { initialEntry, afterCreate } = params;
  const isRecovery = Boolean(params.recoverMatchingInitialEntry);
  const address = resolveCreationAddress(deps, params);
  const ownerFields = resolveOwnerFields(deps.owners, callerId, address.key, initialEntry);
  assertHarnessMatchesKey(address.key, ownerFields.fields);
  const label = trimToUndefined(params.label);
  if (label && label.length > MAX_LABEL_LENGTH) {
    throw createSessionError("INVALID", `label must be at most ${MAX_LABEL_LENGTH} characters, not ${label.length}`);
  }
  if (isRecovery && !afterCreate) {
    throw createSessionError(
      "RECOVERY",
      "Session recovery needs an afterCreate that returns the final pluginExtensions",
    );
  }
  const fields = copyEntry({
    ...ownerFields.fields,
    modelSelectionLocked: initialEntry.modelSelectionLocked === true || undefined,
    pluginExtensions: initialEntry.pluginExtensions,
    spawnedCwd: trimToUndefined(params.spawnedCwd),
  });
  return { address, label, fields, binding: ownerFields.binding, afterCreate, isRecovery };
}
