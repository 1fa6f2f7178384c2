import { isSecretName } from "@oc/core";
import { ConfigError } from "../errors.ts";
import { getValueAt, type KeyPath } from "../tree.ts";
import type { Substitution } from "../view.ts";

/** A value of this length does not occur twice by chance. */
const DISTINCT_LENGTH = 8;

export interface References {
  /** Returns what to write for a string that is new at `path`. */
  forText(text: string, path: KeyPath): unknown;
  checkKey(key: string, parent: KeyPath): void;
}

function isCredential({ kind, path, written }: Substitution): boolean {
  const name = kind === "variable" ? String(written).slice(2, -1) : "";
  return kind === "secret" || isSecretName(name) || isSecretName(path.at(-1) ?? "");
}

/** Returns the reference to write, as `${NAME}` where possible, since that form can be embedded in text. */
function formatReference({ written }: Substitution): Substitution["written"] {
  const inText = typeof written === "object" && written.source === "env" && written.provider === "default";
  return inText && /^[A-Z_][A-Z0-9_]*$/.test(written.id) ? `\${${written.id}}` : written;
}

/** Finds the reference behind a resolved value that has been moved, copied or built into other text. */
export function indexReferences(substitutions: readonly Substitution[], next: unknown): References {
  const isDistinct = ({ value, kind, written }: Substitution): boolean =>
    value.length >= DISTINCT_LENGTH && !(kind === "text" && String(written).includes("$${"));
  const hasMoved = ({ path, value, kind }: Substitution) => kind !== "variable" && getValueAt(next, ...path) !== value;
  // A short non-secret value such as "open" on another key is unrelated to the variable.
  const traced = substitutions.filter((item) => isCredential(item) || isDistinct(item) || hasMoved(item));
  const byValue = new Map(traced.map((item) => [item.value, item]));

  const embeddable = substitutions.filter(
    (item) =>
      (item.kind === "variable" || item.kind === "secret") &&
      (isDistinct(item) || (isCredential(item) && item.value.length >= 4)),
  );
  const embeddableByValue = new Map(embeddable.map((item) => [item.value, item]));
  const longestFirst = [...embeddableByValue.keys()].sort((a, b) => b.length - a.length);
  const embeddablePattern = new RegExp(
    longestFirst.map((value) => value.replace(/\W/g, "\\$&")).join("|") || "(?!)",
    "g",
  );
  const credentials = embeddable.filter(isCredential);

  const createLeakError = (location: string, { path }: Substitution) =>
    new ConfigError(
      "CONFIG_WRITE_REJECTED",
      `The write would put the secret of ${path.join(".")} into ${location}, where no reference can replace it`,
    );

  return {
    forText(text, path) {
      const match = byValue.get(text);
      // A variable that the `env` block defines must not become a reference to itself.
      if (path[0] === "env" && match && formatReference(match) === `\${${path.at(-1)}}`) return text;
      if (match) return formatReference(match);
      return text.replace(embeddablePattern, (value, offset: number) => {
        const substitution = embeddableByValue.get(value) as Substitution;
        const reference = formatReference(substitution);
        // After a dollar sign, the reference would read as escaped.
        if (typeof reference === "string" && text[offset - 1] !== "$") return reference;
        throw createLeakError(`the text of ${path.join(".")}`, substitution);
      });
    },
    checkKey(key, parent) {
      const secret = credentials.find(({ value }) => key.includes(value));
      if (secret) throw createLeakError(`a key of ${parent.join(".") || "the top level"}`, secret);
    },
  };
}
