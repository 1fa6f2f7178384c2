import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode, OcError, resolveUserPath } from "@oc/core";
import { PACKAGE_NAMES } from "@oc/openclaw-compat";
import type { Runtime } from "@oc/runtime";

const INSTALL_TIMEOUT_MS = 600_000;
/** A package name with an optional version, range or tag. */
const REGISTRY_SPEC = /^(@[\w.-]+\/)?\w[\w.-]*(@[\w.^~<>=*|+ -]+)?$/;
const TARBALL_PATH = /^(?![a-z+]+:\/\/).*\.(tgz|tar\.gz)$/i;

/** `--legacy-peer-deps` omits OpenClaw itself. A git dependency is rejected, because npm runs code to build it. */
const NPM_FLAGS = "--ignore-scripts --legacy-peer-deps --allow-git=none --omit=dev --no-audit --no-fund";
/** They override the user's `.npmrc`: the package's name is read from the `dependencies` of the directory's manifest. */
const NPM_SAVE_FLAGS = "--save --save-prod --save-exact --no-global --location=project";

export interface PackageSource {
  kind: "plugin-npm" | "plugin-archive";
  /** The argument of `npm install`. */
  spec: string;
}

/** Throws `PLUGIN_SPEC_INVALID` for a directory, a git repository or a URL. */
export function parsePackageSpec(input: string): PackageSource {
  const spec = input.trim().replace(/^(?:npm|file):/, "");
  if (TARBALL_PATH.test(spec)) return { kind: "plugin-archive", spec: resolveUserPath(spec, process.env) };
  if (REGISTRY_SPEC.test(spec) && !input.trim().startsWith("file:")) return { kind: "plugin-npm", spec };
  throw new OcError(
    "PLUGIN_SPEC_INVALID",
    `${input} must be an npm package, such as name@1.2.3, or a .tgz file. To load a directory, add it to plugins.load.paths`,
  );
}

/**
 * Installs a package and its dependencies into the empty `directory`, and returns its name. `signal` stops npm. Throws
 * `PLUGIN_INSTALL_FAILED`.
 */
export async function installPackage(
  { system }: Pick<Runtime, "system">,
  directory: string,
  { spec }: PackageSource,
  signal: AbortSignal,
): Promise<string> {
  // An empty package replaces OpenClaw in a plugin that lists it under `dependencies`. The loader serves its imports.
  const placeholder = join(directory, "openclaw-placeholder");
  mkdirSync(placeholder);
  writeFileSync(join(placeholder, "package.json"), JSON.stringify({ name: "openclaw", version: "0.0.0" }));
  const manifestPath = join(directory, "package.json");
  const overrides = Object.fromEntries(PACKAGE_NAMES.map((name) => [name, `file:${placeholder}`]));
  writeFileSync(manifestPath, JSON.stringify({ private: true, overrides }));

  const createError = (detail: string) => new OcError("PLUGIN_INSTALL_FAILED", `npm cannot install ${spec}: ${detail}`);
  const flags = `${NPM_FLAGS} ${NPM_SAVE_FLAGS} --loglevel=error`.split(" ");
  const argv = ["npm", "install", "--prefix", directory, ...flags, "--", spec];
  const { code, stderr, termination } = await system
    .runCommandWithTimeout(argv, { cwd: directory, timeoutMs: INSTALL_TIMEOUT_MS, signal })
    .catch((error: unknown) =>
      Promise.reject(errorCode(error) === "ENOENT" ? createError("it is not on PATH") : error),
    );
  if (termination === "timeout") throw createError(`it did not finish within ${INSTALL_TIMEOUT_MS} ms`);
  if (signal.aborted) throw createError("it was interrupted");
  const [name] = Object.keys(JSON.parse(readFileSync(manifestPath, "utf8")).dependencies ?? {});
  if (code === 0 && name) return name;
  throw createError(stderr.trim().slice(0, 1000) || `it saved no package, and its exit code is ${code}`);
}
