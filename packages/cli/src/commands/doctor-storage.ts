import { existsSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import { parseStoredReply } from "@oc/channel/stored-replies";
import { getErrorMessage } from "@oc/core";
import { checkWritable } from "@oc/db";
import type { Runtime } from "@oc/runtime";
import { formatCount } from "../output.ts";

interface StorageFinding {
  status: "ok" | "warning" | "failed";
  detail: string;
}

const MIB = 1024 * 1024;
/** SQLite's log alone grows to 6 MiB between two checkpoints. */
const MIN_FREE_BYTES = 8 * MIB;
const LOW_FREE_BYTES = 256 * MIB;

const createFinding = (status: StorageFinding["status"], detail: string): StorageFinding => ({
  status,
  detail,
});

/** The state directory also matters with PostgreSQL, because it stores media, workspaces and logs. */
async function checkFreeSpace({ database, stateDir }: Runtime): Promise<StorageFinding[]> {
  const directory = [database.file ? dirname(database.file) : stateDir, stateDir].find(existsSync);
  if (!directory) return [];
  const { bavail, bsize, ffree, files } = statfsSync(directory);
  const freeBytes = bavail * bsize;
  if (files > 0 && ffree === 0)
    return [createFinding("failed", `The disk of ${directory} is full: it has no free inode`)];
  if (freeBytes >= LOW_FREE_BYTES) return [];
  const isFull = freeBytes < MIN_FREE_BYTES;
  const detail = `The disk of ${directory} is ${isFull ? "full" : "nearly full"}: ${Math.floor(freeBytes / MIB)} MiB are free`;
  return [createFinding(isFull ? "failed" : "warning", detail)];
}

async function checkWrites({ database }: Runtime): Promise<StorageFinding[]> {
  await checkWritable(database);
  return [createFinding("ok", database.file ? `SQLite at ${database.file}` : "PostgreSQL")];
}

async function checkSessions({ sessions }: Runtime): Promise<StorageFinding[]> {
  return (await sessions.listCorruptKeys()).map((key) =>
    createFinding("failed", `The session "${key}" is corrupt. Send /new in its chat, or run oc sessions delete`),
  );
}

async function checkPendingTurns({ transcripts: { pendingTurns } }: Runtime): Promise<StorageFinding[]> {
  const deadLetters = await pendingTurns.listFailed();
  const findings = [...(await pendingTurns.list()), ...deadLetters].flatMap(({ id, data }) => {
    const parsed = parseStoredReply(data);
    if (parsed.reply) return [];
    const advice = "Its reply cannot be sent: delete the row with that id from the table pending_turn";
    return createFinding("failed", `The pending turn "${id}" is corrupt: ${parsed.reason}. ${advice}`);
  });
  if (deadLetters.length === 0) return findings;
  const detail = `Undelivered replies: ${formatCount(deadLetters.length, "dead letter")}. See oc ingress list --failed`;
  return [...findings, createFinding("warning", detail)];
}

/** Checks that storage accepts writes, has free space and has no corrupt session or pending turn. It never rejects. */
export async function checkStorage(runtime: Runtime): Promise<StorageFinding[]> {
  const findings: StorageFinding[] = [];
  for (const check of [checkWrites, checkFreeSpace, checkSessions, checkPendingTurns]) {
    try {
      for (const finding of await check(runtime)) findings.push(finding);
    } catch (error) {
      // An unusable database fails several checks with the same message.
      const detail = getErrorMessage(error);
      if (!findings.some((finding) => finding.detail === detail)) findings.push(createFinding("failed", detail));
    }
  }
  return findings;
}
