import { globSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { listImports } from "./imports.ts";

type Graph = Map<string, Set<string>>;

/** Reduces two paths to the sibling files or directories that contain them, so one graph covers both kinds of cycle. */
function findSiblings(importer: string, imported: string): string[] {
  const paths = [importer.split(sep), imported.split(sep)];
  const depth = importer.split(sep).findIndex((segment, index) => segment !== paths[1]?.[index]);
  return paths.map((segments) => segments.slice(0, depth + 1).join("/"));
}

function buildGraph(root: string): Graph {
  const graph: Graph = new Map();
  const imports = globSync(resolve(root, "{packages,tooling,examples}/*")).flatMap(listImports);
  for (const { file, specifier } of imports.filter(({ specifier }) => specifier.startsWith("."))) {
    const [from = "", to = ""] = findSiblings(relative(root, file), relative(root, resolve(dirname(file), specifier)));
    graph.getOrInsert(from, new Set()).add(to);
  }
  return graph;
}

/** Describes the import cycles between the files or directories of each package, type-only imports included. */
export function findImportCycles(root: string): string[] {
  const graph = buildGraph(root);
  const visited = new Set<string>();

  function findCyclesFrom(node: string, path: string[]): string[] {
    if (path.includes(node)) return [`Import cycle: ${[...path.slice(path.indexOf(node)), node].join(" -> ")}`];
    if (visited.has(node)) return [];
    visited.add(node);
    return [...(graph.get(node) ?? [])].flatMap((next) => findCyclesFrom(next, [...path, node]));
  }

  return [...graph.keys()].sort().flatMap((node) => findCyclesFrom(node, []));
}
