import { Operation } from "../operation.ts";
import { Query } from "../query.ts";
import type { Connection } from "./connection.ts";

const POLL_MS = 25;

/** `data_version` changes when another connection commits. It is read from shared memory in microseconds. */
const dataVersion = new Query<void, { data_version: number }>(() => "pragma data_version");
const readVersion = new Operation("read", undefined, () => dataVersion.first());

/** Calls `onChange` on the first poll, and after each poll that detects a commit by another connection. */
export function watchCommits(connect: () => Connection, onChange: () => void): () => void {
  let lastVersion: number | undefined;
  const timer = setInterval(() => {
    const previousVersion = lastVersion;
    try {
      lastVersion = connect().execute(readVersion)?.data_version;
    } catch {
      // The next poll may succeed. The listener's own operations report a persistent failure.
    }
    if (lastVersion !== previousVersion) onChange();
  }, POLL_MS).unref();
  return () => clearInterval(timer);
}
