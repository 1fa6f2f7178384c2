import { globSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { listImports } from "./imports.ts";

/** A package may import only those before it. */
const LAYER_ORDER = [
  ["core", "db", "db-postgres"],
  [
    "keyed-store",
    "blob-store",
    "lease",
    "ingress-queue",
    "ingress-drain",
    "transcript-runtime",
    "session-store",
    "task-flow",
    "scheduler",
  ],
  [
    "standard-schema",
    "config",
    "tool-policy",
    "system",
    "channel-text",
    "media",
    "model-auth",
    "llm-host",
    "tts",
    "media-understanding",
    "media-generation",
    "web-search",
    "mcp",
    "providers",
  ],
  ["sandbox", "agent", "channel", "gateway"],
  ["runtime", "plugin-sdk", "openclaw-compat", "telemetry", "host", "openclaw-import", "testing", "cli"],
].flat();

function findPackageViolations(directory: string): string[] {
  const name = basename(directory);
  if (!LAYER_ORDER.includes(name)) return [`${name} is not listed in LAYER_ORDER`];
  const manifest = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
  const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  const allowed = LAYER_ORDER.slice(0, LAYER_ORDER.indexOf(name)).map((lower) => `@oc/${lower}`);

  const upward = dependencies
    .filter((dependency) => dependency.startsWith("@oc/") && !allowed.includes(dependency))
    .map((dependency) => `${name} depends on ${dependency}, which is not below it`);

  const undeclared = listImports(directory)
    .filter(({ file, specifier }) =>
      specifier.startsWith(".")
        ? !resolve(dirname(file), specifier).startsWith(directory + sep)
        : !dependencies.includes(specifier.split("/", 2).join("/")),
    )
    .map(
      ({ file, specifier }) =>
        `${name}/${relative(directory, file)} imports ${specifier}, which is not among its dependencies`,
    );
  return [...upward, ...undeclared];
}

/** Describes each dependency on a higher layer, and each import that the package's manifest does not declare. */
export function findLayerViolations(root: string): string[] {
  return globSync(resolve(root, "packages/*/package.json")).map(dirname).flatMap(findPackageViolations);
}
