import { normalizeId } from "@oc/core";
import type { StoreResolver } from "@oc/transcript-runtime";
import type { SessionReader } from "../entry/session-reader.ts";
import { createSessionError } from "../errors.ts";
import type { RowWriter } from "../locking/row-writer.ts";
import type { RunClaim, SessionEntry, SessionTarget } from "../types.ts";
import type { Owners } from "./owners.ts";

interface AuthorizerDeps {
  stores: StoreResolver;
  owners: Owners;
  rows: Pick<RowWriter, "get">;
  findBySessionId: SessionReader["findBySessionId"];
  defaultAgentId(): string;
}

/** Applies the ownership rules to every row that a target names, by key or by `sessionId`. */
export interface Authorizer {
  /** Rejects with `SESSION_NOT_OWNER` or `SESSION_KEY_RESERVED` unless `pluginId` may change every row of `target`. */
  assertOwner(pluginId: string, target: SessionTarget): Promise<void>;
  /**
   * As `assertOwner`, but also accepts a delegate whose `claim` matches the row exactly,
   * else `SESSION_DELEGATE_MISMATCH`.
   * Resolves to the plugin id that the run uses: `pluginId` or, for a delegate, the row's owner.
   */
  authorizeRun(pluginId: string, claim: RunClaim): Promise<string>;
}

interface TargetRow {
  store: string;
  key: string;
  entry: SessionEntry | undefined;
}

function isExactClaim(stores: StoreResolver, claim: RunClaim, { store, key }: TargetRow, entry: SessionEntry): boolean {
  const { sessionTarget: target } = claim;
  if (!target?.agentId || !target.storePath || !claim.agentId || claim.modelSelectionLocked !== true) return false;
  const targetScope = stores.resolve(target);
  const claimScope = stores.resolve({ agentId: claim.agentId, sessionKey: claim.sessionKey ?? key });
  const harnessId = normalizeId(entry.agentHarnessId);
  return (
    targetScope.store === store &&
    claimScope.agentId === targetScope.agentId &&
    [targetScope, claimScope].every(({ sessionKey }) => sessionKey === key) &&
    [target, claim].every(({ sessionId }) => sessionId === entry.sessionId) &&
    [claim.agentHarnessId, claim.agentHarnessRuntimeOverride].every((id) => normalizeId(id) === harnessId)
  );
}

export function createAuthorizer({
  stores,
  owners,
  rows,
  findBySessionId,
  defaultAgentId,
}: AuthorizerDeps): Authorizer {
  async function findTargetRows(target: SessionTarget): Promise<TargetRow[]> {
    const { store, sessionKey: key } = stores.resolve(target, defaultAgentId);
    const { sessionId } = target;
    const rowsById = sessionId ? await findBySessionId({ ...target, sessionId }) : [];
    const targetRows: TargetRow[] = rowsById.map(({ sessionKey, entry }) => ({ store, key: sessionKey, entry }));
    if (key && !targetRows.some((row) => row.key === key)) {
      targetRows.push({ store, key, entry: await rows.get({ store, key }) });
    }
    return targetRows;
  }

  return {
    async assertOwner(pluginId, target) {
      for (const { key, entry } of await findTargetRows(target)) owners.assertOwns(pluginId, key, entry);
    },

    async authorizeRun(pluginId, claim) {
      const { agentId, sessionKey, sessionId, storePath, sessionTarget } = claim;
      const claimTarget = { agentId, sessionKey, sessionId, storePath };
      const targets = sessionTarget ? [claimTarget, { ...claimTarget, ...sessionTarget }] : [claimTarget];
      let effectivePluginId = pluginId;
      for (const target of targets) {
        for (const row of await findTargetRows(target)) {
          const { key, entry } = row;
          if (!owners.isDelegate(pluginId, entry)) owners.assertOwns(pluginId, key, entry);
          else if (isExactClaim(stores, claim, row, entry)) effectivePluginId = owners.getOwner(entry) ?? pluginId;
          else {
            const message = `A delegate must name the exact target, harness and lock of the session "${key}"`;
            throw createSessionError("DELEGATE_MISMATCH", message);
          }
        }
      }
      return effectivePluginId;
    },
  };
}
