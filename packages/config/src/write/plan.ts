import { isRecord } from "@oc/core";
import { ConfigError } from "../errors.ts";
import { readText } from "../read.ts";
import { loadSource, type Source, type SourceFile } from "../source.ts";
import { getValueAt, isContainer, isEqual, type KeyPath, type Tree, unionKeys } from "../tree.ts";
import { editText } from "./edit-text.ts";

const MIN_GUARDED_BYTES = 512;

export interface FileChange {
  path: string;
  /** `null` if there was no file. */
  before: string | null;
  after: string;
}

const createRejection = (message: string) => new ConfigError("CONFIG_WRITE_REJECTED", message);

function createIncludeRejection(path: KeyPath, files: SourceFile[] = []): ConfigError {
  const names = files.map((file) => file.path).join(", ") || "the file";
  return createRejection(
    `${path.join(".")} comes from a $include that cannot be written through. Edit ${names} manually`,
  );
}

/** Returns the new text of each file that must change for the config to equal `next`. */
export function planChanges(source: Source, next: Tree, { allowSizeDrop }: { allowSizeDrop: boolean }): FileChange[] {
  const changes: FileChange[] = [];

  const hasInclude = (parsed: unknown): boolean =>
    isContainer(parsed) && (source.includes.has(parsed) || Object.values(parsed).some(hasInclude));

  function changeFile(file: SourceFile, after: unknown, path: KeyPath): void {
    const text = editText(file.text ?? "", file.parsed, rewriteValue(file.parsed, file.value, after, path));
    if (text !== file.text) changes.push({ path: file.path, before: file.text, after: text });
  }

  /** Returns the value that must replace `parsed` in its file, so that the merged `before` becomes `after`. */
  function rewriteValue(parsed: unknown, before: unknown, after: unknown, path: KeyPath): unknown {
    if (isEqual(before, after)) return parsed;
    if (after === undefined || !hasInclude(parsed)) return after;
    const files = source.includes.get(parsed as object);
    const [soleInclude] = files?.length === 1 && Object.keys(parsed as object).length === 1 ? files : [];
    if (soleInclude && path.length === 1) {
      changeFile(soleInclude, after, path);
      return parsed;
    }
    if (!isRecord(parsed) || !isRecord(before) || !isRecord(after)) throw createIncludeRejection(path, files);

    const entries = unionKeys(parsed, { ...before, ...after }).map((key) => {
      const old = getValueAt(before, key);
      const updated = getValueAt(after, key);
      const included = soleInclude || files?.some((file) => getValueAt(file.value, key) !== undefined);
      if (included && !isEqual(old, updated)) throw createIncludeRejection([...path, key], files);
      return [key, rewriteValue(getValueAt(parsed, key), old, updated, [...path, key])];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  changeFile(source.main, next, []);
  const readPlannedText = (path: string) => changes.find((change) => change.path === path)?.after ?? readText(path);
  if (!isEqual(loadSource(source.main.path, readPlannedText).value, next))
    throw createRejection("The edited files would not read back as the new config. Change a $include manually");

  for (const { path, before, after } of allowSizeDrop ? [] : changes) {
    const from = Buffer.byteLength(before ?? "");
    const to = Buffer.byteLength(after);
    if (from >= MIN_GUARDED_BYTES && to < from / 2)
      throw createRejection(
        `${path} would shrink from ${from} to ${to} bytes. To permit it, set writeOptions.allowConfigSizeDrop`,
      );
  }
  return changes;
}
