import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Readable } from "node:stream";
import { createZstdDecompress, zstdDecompressSync } from "node:zlib";
import { splitLines } from "@oc/session-store/import";
import { SkipError, UnreadableError } from "../errors.ts";
import type { SourceAgent } from "./open-source.ts";
import { parseObject } from "./parse-json.ts";

export interface EventRow {
  seq: number;
  /** `null` if the event is compressed. */
  event_json: string | null;
  event_zstd?: Uint8Array | null;
}

interface ColdArchiveRow {
  archive_name: string;
  archive_sha256: string;
  event_count: number;
  archive_blob: Uint8Array | null;
}

const COLD_ARCHIVES = "session_transcript_cold_archives";
const BY_SESSION = "WHERE session_id = ?";

/** Returns the JSON of an event. Throws a `SkipError` if it cannot be decompressed. */
export function decodeEvent({ event_json, event_zstd }: EventRow): string {
  try {
    return event_json ?? zstdDecompressSync(event_zstd as Uint8Array).toString();
  } catch {
    throw new SkipError("The compressed event is damaged");
  }
}

function openArchive({ archiveDirectories }: SourceAgent, archive: ColdArchiveRow): Readable {
  if (archive.archive_blob) return Readable.from([archive.archive_blob]);
  const paths = archiveDirectories.map((directory) => join(directory, basename(archive.archive_name)));
  const path = paths.find((candidate) => existsSync(candidate));
  if (!path) throw new UnreadableError(`The transcript archive ${paths[0]} is missing`);
  return createReadStream(path);
}

async function* readArchive(agent: SourceAgent, archive: ColdArchiveRow): AsyncIterable<EventRow> {
  const digest = createHash("sha256");
  for await (const chunk of openArchive(agent, archive)) digest.update(chunk);
  if (digest.digest("hex") !== archive.archive_sha256)
    throw new UnreadableError(`The transcript archive ${archive.archive_name} is damaged: its SHA-256 differs`);
  for await (const line of splitLines(openArchive(agent, archive).compose(createZstdDecompress()))) {
    const record = line.length > 0 ? parseObject<{ kind: string; row: EventRow }>(line.toString()) : undefined;
    if (record?.kind === "event") yield record.row;
  }
}

/** Returns the number of rows of one transcript, or of all. Each transcript's header is one of them. */
export function countEventRows({ database }: SourceAgent, sessionId?: string): number {
  const [clauses, values] = sessionId === undefined ? ["", []] : [BY_SESSION, [sessionId]];
  const cold = database.selectFirst<{ total: number }>(COLD_ARCHIVES, clauses, values, "total(event_count) AS total");
  return database.countRows("transcript_events", clauses, values) + (cold?.total ?? 0);
}

/** Yields a transcript's rows in order. Throws an `UnreadableError` if its cold archive is missing or damaged. */
export async function* readEventRows(agent: SourceAgent, sessionId: string): AsyncIterable<EventRow> {
  const archive = agent.database.selectFirst<ColdArchiveRow>(COLD_ARCHIVES, BY_SESSION, [sessionId]);
  if (archive) yield* readArchive(agent, archive);
  yield* agent.database.select<EventRow>("transcript_events", `${BY_SESSION} ORDER BY seq`, [sessionId]);
}
