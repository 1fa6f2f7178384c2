import { execFileSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const repositoryRoot = resolve(import.meta.dirname, "../../..");

export interface Manifest {
  name: string;
  version: string;
  dependencies?: Record<string, string>;
}

/**
 * Returns the packages `names`, with or without `@oc/`, and the `@oc` packages that they require. Optional peers are
 * omitted. An empty `names` selects every package.
 */
export function listRequiredPackages(names: readonly string[]): Manifest[] {
  const manifests = globSync(join(repositoryRoot, "packages/*/package.json")).map(
    (path): Manifest => JSON.parse(readFileSync(path, "utf8")),
  );
  if (names.length === 0) return manifests;
  const requiredNames = new Set(names.map((name) => name.replace(/^(@oc\/)?/, "@oc/")));
  // The iteration also visits the names that it adds.
  return Array.from(requiredNames.values(), (name) => {
    const manifest = manifests.find((candidate) => candidate.name === name);
    if (!manifest) throw new Error(`There is no package ${name}. The names are those of the directories in packages/`);
    for (const dependency of Object.keys(manifest.dependencies ?? {}))
      if (dependency.startsWith("@oc/")) requiredNames.add(dependency);
    return manifest;
  });
}

export const toFilters = (packages: Manifest[]): string[] => packages.map(({ name }) => `--filter=${name}`);

/** Packs the built `packages` into `outputDirectory`, and returns the tarballs' paths. */
export function packPackages(packages: Manifest[], outputDirectory: string): string[] {
  execFileSync("pnpm", [...toFilters(packages), "pack", "--pack-destination", outputDirectory], {
    cwd: repositoryRoot,
  });
  return packages.map(({ name, version }) => join(outputDirectory, `${name.replace("@oc/", "oc-")}-${version}.tgz`));
}
