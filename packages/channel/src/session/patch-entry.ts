import { isDeepStrictEqual } from "node:util";
import type { Clock } from "@oc/core";
import type { SessionEntry, SessionScope, Sessions } from "@oc/session-store";

export interface SessionWrite extends SessionScope {
  /** Default `true`. */
  createIfMissing?: boolean;
}

/** Patches an entry and preserves its `updatedAt`. Resolves to `null` for a missing entry with `createIfMissing: false`. */
export type PatchEntry = (
  params: SessionWrite,
  buildPatch: (entry: SessionEntry) => Partial<SessionEntry>,
) => Promise<SessionEntry | null>;

export const isNoOpPatch = (entry: SessionEntry, patch: Partial<SessionEntry>): boolean =>
  Object.entries(patch).every(([field, value]) => isDeepStrictEqual(entry[field], value));

export function createEntryPatcher(sessions: Pick<Sessions, "patchSessionEntry">, clock: Clock): PatchEntry {
  return ({ storePath, sessionKey, agentId, createIfMissing }, buildPatch) => {
    const now = clock.now();
    return sessions.patchSessionEntry({
      storePath,
      sessionKey,
      agentId,
      preserveActivity: true,
      fallbackEntry:
        createIfMissing === false
          ? undefined
          : { sessionId: crypto.randomUUID(), updatedAt: now, sessionStartedAt: now },
      update(entry, { existingEntry }) {
        const patch = buildPatch(entry);
        return existingEntry && isNoOpPatch(entry, patch) ? null : patch;
      },
    });
  };
}
