export const host = process.env.PROBE_NAME;

/** A write to a pipe is synchronous, so the entry survives a kill. */
export function writeJournal(kind, fields) {
  process.stdout.write(`${JSON.stringify({ kind, host, ...fields })}\n`);
}

let idCount = 0;
export const createId = () => `${host}.${idCount++}`;
