import { hash } from "node:crypto";
import { getErrorMessage, runSteps } from "@oc/core";
import { ConfigError, ConfigMutationConflictError } from "../errors.ts";
import { resolveRealPath } from "../paths.ts";
import { readText } from "../read.ts";
import type { Config } from "../schema/root.ts";
import { loadSource, type Source } from "../source.ts";
import type { MutateContext, WriteParams } from "../types.ts";
import { resolveView, type Substitution, type ViewContext, validateView } from "../view.ts";
import { commitChanges } from "./commit.ts";
import { lockFile } from "./lock.ts";
import { planChanges } from "./plan.ts";
import { createDraft, restoreSource } from "./restore.ts";

export type Edit<T> = (draft: Config, context: MutateContext) => Promise<{ config: unknown; result: T }>;

interface WriteTarget extends ViewContext {
  /** The substitutions of previous snapshots. */
  previousSubstitutions: Substitution[];
}

const hashText = (text: string | null): string | null => (text === null ? null : hash("sha256", text));

function readForWrite(path: string): Source {
  try {
    return loadSource(path);
  } catch (cause) {
    throw new ConfigError("CONFIG_WRITE_REJECTED", `${getErrorMessage(cause)}. Correct it before writing`, { cause });
  }
}

export async function writeConfig<T>(target: WriteTarget, { baseHash, writeOptions }: WriteParams, edit: Edit<T>) {
  const { path } = target;
  const throwWriteError = (cause: unknown): never => {
    if (cause instanceof ConfigError) throw cause;
    throw new ConfigError("CONFIG_WRITE_FAILED", `Cannot write the config ${path}: ${getErrorMessage(cause)}`, {
      cause,
    });
  };

  const lock = await lockFile(resolveRealPath(path)).catch(throwWriteError);
  try {
    const source = readForWrite(path);
    const previousHash = hashText(source.main.text);
    if (baseHash !== undefined && baseHash !== previousHash) throw new ConfigMutationConflictError(path, previousHash);

    const view = await runSteps(resolveView(source.value, target, "async"));
    const draft = createDraft(view);
    const exists = previousHash !== null;
    const snapshot = { path, exists, hash: previousHash, config: view.runtime, sourceConfig: view.source };
    const { config, result } = await edit(draft.config, { snapshot, previousHash });

    const restored = restoreSource(config, view, draft, target.previousSubstitutions);
    const changes = planChanges(source, restored, { allowSizeDrop: writeOptions?.allowConfigSizeDrop === true });
    const next = validateView(await runSteps(resolveView(restored, target, "async")), path);
    await commitChanges(changes, () => {
      // A text editor does not acquire the lock.
      if (!lock.isHeld() || changes.some((change) => readText(change.path) !== change.before))
        throw new ConfigMutationConflictError(path, hashText(readText(path)));
    }).catch(throwWriteError);

    const persisted = changes.find((change) => change.path === path)?.after ?? source.main.text ?? "";
    return { next, result, previousHash, persistedHash: hash("sha256", persisted) };
  } finally {
    lock.release();
  }
}
