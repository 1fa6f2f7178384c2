import { resolve } from "node:path";
import { trimToUndefined } from "@oc/core";
import type { SessionFileMarker } from "../types.ts";

export function formatSqliteSessionFileMarker({ agentId, sessionId, storePath }: SessionFileMarker): string {
  return `sqlite:${agentId}:${sessionId}:${resolve(storePath)}`;
}

/** Splits at the first three colons, so a `sessionId` that contains a colon does not round-trip. */
export function parseSqliteSessionFileMarker(text?: string): SessionFileMarker | undefined {
  const [, agentId, sessionId, storePath] = /^sqlite:([^:]+):([^:]+):(.+)$/s.exec(trimToUndefined(text) ?? "") ?? [];
  return agentId && sessionId && storePath ? { agentId, sessionId, storePath } : undefined;
}

export function sqliteSessionFileMarkerMatchesSession(text: string | undefined, sessionId: string): boolean {
  const marker = parseSqliteSessionFileMarker(text);
  return marker !== undefined && marker.sessionId === sessionId;
}
