import { getOwnProperty, isRecord, OcError } from "@oc/core";
import type { EditLimits, NormalizationReport } from "./types.ts";

/** One candidate's copy of the caller's options, with a report of how they were normalized. */
export class OptionNormalizer<Options extends object> {
  readonly options: Options;
  readonly report: NormalizationReport = { ignoredOverrides: [] };

  constructor(options: Options) {
    this.options = { ...options };
  }

  /** Removes the option `key` and reports it as ignored, unless `isSupported`. */
  keepIf(key: keyof Options & string, isSupported: boolean | undefined): void {
    const value = this.options[key];
    if (isSupported || value === undefined) return;
    this.report.ignoredOverrides.push({ key, value });
    delete this.options[key];
  }

  /** Sets the option `key` to `applied`, or removes it if that is `undefined`. */
  change<Key extends keyof Options & string>(
    key: Key,
    applied: Options[Key] | undefined,
    derivedFrom?: keyof Options & string,
  ): void {
    const requested = this.options[key];
    this.keepIf(key, applied !== undefined);
    if (applied === undefined || applied === requested) return;
    this.options[key] = applied;
    if (derivedFrom) delete this.options[derivedFrom];
    this.report.normalization = {
      ...this.report.normalization,
      [key]: derivedFrom ? { applied, derivedFrom } : { requested, applied },
    };
  }
}

/** Returns `limits` with each key overridden by its `…ByModel` entry for `model`. */
export function resolveModelLimits<Limits extends object>(limits: Limits | undefined, model: string): Partial<Limits> {
  const overrides = Object.entries(limits ?? {}).flatMap(([key, byModel]) => {
    const value = key.endsWith("ByModel") && isRecord(byModel) ? getOwnProperty(byModel, model) : undefined;
    return value === undefined ? [] : [[key.slice(0, -"ByModel".length), value]];
  });
  return { ...limits, ...Object.fromEntries(overrides) };
}

export function createUnsupportedError(reason: string): OcError {
  return new OcError("GENERATION_UNSUPPORTED", `The model ${reason}`);
}

export function checkInputs(kind: string, inputs: readonly unknown[] | undefined, max: number): void {
  if (!inputs || inputs.length <= max) return;
  throw createUnsupportedError(
    max ? `accepts at most ${max} reference ${kind}, not ${inputs.length}` : `does not support reference ${kind}`,
  );
}

/** Returns the `edit` mode for a request with input images, and throws if it cannot accept them. Else returns `generate`. */
export function selectMode<Mode extends EditLimits>(
  modes: { generate?: Mode; edit?: Mode } | undefined,
  images: readonly unknown[] | undefined,
  model: string,
): Partial<Mode> {
  if (!images?.length) return resolveModelLimits(modes?.generate, model);
  const edit = resolveModelLimits(modes?.edit, model);
  checkInputs("images", images, modes?.edit && edit.enabled !== false ? (edit.maxInputImages ?? Infinity) : 0);
  return edit;
}

/** Returns the choice with the lowest score; the second score breaks a tie. A NaN score is never chosen. */
export function findNearest<T>(choices: readonly T[], score: (choice: T) => [number, number]): T | undefined {
  return choices
    .map((choice) => ({ choice, scores: score(choice) }))
    .filter(({ scores }) => scores.every(Number.isFinite))
    .sort(({ scores: a }, { scores: b }) => (Math.abs(a[0] - b[0]) > 1e-9 ? a[0] - b[0] : a[1] - b[1]))[0]?.choice;
}

/** Rounds to whole seconds, at least 1. */
export function roundSeconds(seconds: number | undefined): number | undefined {
  return seconds !== undefined && Number.isFinite(seconds) ? Math.max(1, Math.round(seconds)) : undefined;
}
