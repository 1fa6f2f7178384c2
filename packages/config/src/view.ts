import { dirname } from "node:path";
import { deepFreeze, type Env, isRecord, isSecretName, type Steps } from "@oc/core";
import { ConfigError } from "./errors.ts";
import { type Config, configSchema } from "./schema/root.ts";
import type { ResolveMode } from "./secrets/providers.ts";
import { isSecretRef, type SecretRef, toSecretRef } from "./secrets/reference.ts";
import { fetchSecrets, type Resolution } from "./secrets/resolve.ts";
import { findShapeError } from "./shape.ts";
import { getValueAt, isContainer, type KeyPath, mapItems, type Tree } from "./tree.ts";
import { createPlaceholder, omitUnresolved } from "./unresolved.ts";
import type { ResolveVariables } from "./variables/variable-sources.ts";

const VARIABLE = /\$(\$?)\{([A-Z_][A-Z0-9_]*)\}/g;

/** A resolved value, and the reference that the file has for it. */
export interface Substitution {
  path: KeyPath;
  written: string | SecretRef;
  value: string;
  /** `variable` is one `${NAME}`, which can be embedded in other text. `text` is a whole string that contains some. */
  kind: "variable" | "text" | "secret" | "unresolved";
}

export interface View {
  source: Tree;
  runtime: Config;
  substitutions: Substitution[];
  /** A message for each variable or secret that did not resolve. */
  warnings: string[];
}

/** A view, with the variables that its sources add to the environment. */
export interface Snapshot extends View {
  suppliedVariables: Env;
}

export interface ViewContext {
  path: string;
  resolveVariables: ResolveVariables;
}

/** A model provider's `apiKey` may be the bare name of a variable. */
const isBareVariableName = (value: unknown, path: KeyPath): value is string =>
  path.length === 4 &&
  path[0] === "models" &&
  path[3] === "apiKey" &&
  /^[A-Z][A-Z0-9]*_[A-Z0-9_]+$/.test(String(value));

/** `"$NAME"` is a reference only under a credential's key: elsewhere it may be a price or a shell word. */
function getSecretRef(value: unknown, key = ""): SecretRef | undefined {
  if (typeof value !== "string") return isSecretRef(value) ? value : undefined;
  const isShortForm = value.startsWith("secretref-env:") || (value[0] === "$" && value[1] !== "{" && isSecretName(key));
  return isShortForm ? toSecretRef(value) : undefined;
}

function findSecretRefs(value: unknown, key?: string, found: SecretRef[] = []): SecretRef[] {
  const ref = getSecretRef(value, key);
  if (ref) found.push(ref);
  else if (isContainer(value)) for (const name of Object.keys(value)) findSecretRefs(value[name], name, found);
  return found;
}

function substituteReferences(source: Tree, env: Env, resolveRef: (ref: SecretRef) => Resolution): View {
  const substitutions: Substitution[] = [];
  const warnings: string[] = [];

  function expandVariables(text: string, path: KeyPath): Resolution {
    let unset: string | undefined;
    const value = text.replace(VARIABLE, (written, escaped: string, name: string) => {
      if (escaped) return written.slice(1);
      const found = env[name];
      if (found) substitutions.push({ path, written, value: found, kind: "variable" });
      else unset = name;
      return found ?? "";
    });
    return unset ? { reason: `the variable ${unset} is not set` } : { value };
  }

  function recordResolution(
    resolution: Resolution,
    written: string | SecretRef,
    path: KeyPath,
    kind: "text" | "secret",
  ): string {
    if ("value" in resolution) {
      if (resolution.value !== written) substitutions.push({ path, written, value: resolution.value, kind });
      return resolution.value;
    }
    const warning = `The config's ${path.join(".")} has no value, because ${resolution.reason}`;
    warnings.push(warning);
    substitutions.push({ path, written, value: createPlaceholder(warning), kind: "unresolved" });
    return createPlaceholder(warning);
  }

  /** The key path of the value being visited. */
  const currentPath: string[] = [];

  function visitItem(item: unknown, key: string): unknown {
    currentPath.push(key);
    const resolved = visitValue(item);
    currentPath.pop();
    return resolved;
  }

  function expandBareName(name: string): unknown {
    if (env[name]) return visitValue(`\${${name}}`);
    if (/_(?:KEY|TOKEN)$/.test(name))
      warnings.push(`The config's ${currentPath.join(".")} is sent as the key itself: no variable has that name`);
    return name;
  }

  function visitValue(value: unknown): unknown {
    if (isBareVariableName(value, currentPath)) return expandBareName(value);
    const ref = getSecretRef(value, currentPath.at(-1));
    if (ref) return recordResolution(resolveRef(ref), ref, [...currentPath], "secret");
    if (typeof value === "string" && value.includes("${"))
      return recordResolution(expandVariables(value, [...currentPath]), value, [...currentPath], "text");
    if (!isContainer(value)) return value;
    const resolved = mapItems(value, visitItem);
    return resolved !== value && isRecord(resolved) ? omitUnresolved(resolved) : resolved;
  }

  return { source, runtime: deepFreeze(visitValue(source) as Config), substitutions, warnings };
}

/** Resolves variables and secret references, and freezes both views. */
export function* resolveView(
  source: Tree,
  { path, resolveVariables }: ViewContext,
  mode: ResolveMode,
): Steps<Snapshot> {
  const rejectNestedRef = (): Resolution => ({
    reason: "a secret provider or a variable cannot use a secret reference",
  });
  const blockWarnings: string[] = [];
  const {
    supplied,
    referenceEnv: env,
    warnings,
  } = resolveVariables(source, (outerEnv) => {
    const block = substituteReferences({ env: source.env }, outerEnv, rejectNestedRef);
    blockWarnings.push(...block.warnings);
    return getValueAt(block.runtime, "env");
  });
  const { runtime: config } = substituteReferences({ secrets: source.secrets }, env, rejectNestedRef);
  const refs = findShapeError(configSchema, config) ? [] : findSecretRefs(source);
  const view = substituteReferences(
    deepFreeze(source),
    env,
    yield* fetchSecrets(refs, { config, env, baseDirectory: dirname(path) }, mode),
  );
  return {
    ...view,
    suppliedVariables: supplied,
    warnings: [...new Set([...warnings, ...blockWarnings, ...view.warnings])],
  };
}

export function validateView(view: Snapshot, path: string): Snapshot {
  const warning = findShapeError(configSchema, view.runtime);
  if (warning) throw new ConfigError("CONFIG_INVALID", `The config ${path} is invalid: ${warning}`);
  return view;
}
