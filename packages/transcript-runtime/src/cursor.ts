import type { PageRequest } from "./port.ts";

export interface Cursor {
  view: PageRequest["view"];
  agentId: string;
  sessionId: string;
  generation: string;
  /** The `seq` and `position` of the last delivered item. At the start they are -1 and 0. */
  seq: number;
  position: number;
}

const VERSION = 1;

export function formatCursor({ view, agentId, sessionId, generation, seq, position }: Cursor): string {
  return Buffer.from(JSON.stringify([VERSION, view, agentId, sessionId, generation, seq, position])).toString(
    "base64url",
  );
}

/** Returns `undefined` unless `text` is a cursor of `expectedView`. */
export function parseCursor(text: string, expectedView: Cursor["view"]): Cursor | undefined {
  try {
    const [version, view, agentId, sessionId, generation, seq, position] = JSON.parse(
      Buffer.from(text, "base64url").toString(),
    );
    const isValid = version === VERSION && view === expectedView && Number.isInteger(seq) && seq >= -1 && seq < 2 ** 31;
    return isValid ? { view, agentId, sessionId, generation, seq, position } : undefined;
  } catch {
    return undefined;
  }
}
