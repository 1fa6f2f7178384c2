import { dirname, resolve } from "node:path";
import { isRecord } from "@oc/core";
import { ConfigError } from "./errors.ts";
import { isInside } from "./paths.ts";
import { MAX_BYTES, parseText, readText } from "./read.ts";
import { checkDepth, getValueAt, isContainer, mapItems, type Tree, unionKeys } from "./tree.ts";

const MAX_INCLUDES = 1000;

export interface SourceFile {
  path: string;
  /** `null` if there is no file. */
  text: string | null;
  /** As parsed, with each `$include` still in it. */
  parsed: unknown;
  /** With its includes merged in. */
  value: unknown;
}

/** The config's files, with variables and secret references as written. */
export interface Source {
  main: SourceFile;
  value: Tree;
  /** The included files of each parsed object that has a `$include`. */
  includes: Map<object, SourceFile[]>;
}

/** Objects merge key by key; anything else is replaced. */
function mergeValues(base: unknown, override: unknown): unknown {
  if (!isRecord(base) || !isRecord(override)) return override === undefined ? base : override;
  return Object.fromEntries(
    unionKeys(base, override).map((key) => [key, mergeValues(getValueAt(base, key), getValueAt(override, key))]),
  );
}

export function loadSource(mainPath: string, read: typeof readText = readText): Source {
  const includes: Source["includes"] = new Map();
  const usage = { files: 0, bytes: 0 };

  function loadFile(path: string, parents: readonly string[], depth: number): SourceFile {
    const text = read(path);
    usage.bytes += Buffer.byteLength(text ?? "");
    if (usage.bytes > MAX_BYTES || usage.files++ > MAX_INCLUDES)
      throw new ConfigError("CONFIG_TOO_LARGE", `The config ${mainPath} is over 16 MiB or ${MAX_INCLUDES} includes`);
    const parsed = parseText(text, path);
    return { path, text, parsed, value: expandIncludes(parsed, [path, ...parents], depth) };
  }

  function loadInclude(target: unknown, chain: readonly string[], depth: number): SourceFile {
    const [from = mainPath] = chain;
    const createIncludeError = (reason: string) => new ConfigError("CONFIG_INCLUDE", `A $include in ${from} ${reason}`);
    if (typeof target !== "string") throw createIncludeError("must be a path or a list of paths");
    const path = resolve(dirname(from), target);
    if (chain.includes(path)) throw createIncludeError(`names ${target}, which includes itself`);
    if (!isInside(dirname(mainPath), path))
      throw createIncludeError(`names ${target}, which is outside the config's directory`);
    const file = loadFile(path, chain, depth);
    if (file.text === null) throw createIncludeError(`names ${target}, which does not exist`);
    return file;
  }

  function expandIncludes(value: unknown, chain: readonly string[], depth: number): unknown {
    checkDepth(depth);
    if (!isContainer(value)) return value;
    const expanded = mapItems(value, (item, key) =>
      key === "$include" ? item : expandIncludes(item, chain, depth + 1),
    );
    if (!Object.hasOwn(value, "$include")) return expanded;

    const { $include, ...siblings } = expanded;
    const files = [$include].flat().map((target) => loadInclude(target, chain, depth));
    includes.set(value, files);
    return [...files.map((file) => file.value), Object.keys(siblings).length ? siblings : undefined].reduce(
      mergeValues,
      {},
    );
  }

  const main = loadFile(mainPath, [], 0);
  if (!isRecord(main.value))
    throw new ConfigError("CONFIG_INVALID", `The config ${mainPath} is invalid: the top level must be an object`);
  return { main, value: main.value, includes };
}
