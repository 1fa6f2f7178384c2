// Finds the names that a file reads from a whole SDK module: one from `import()`, `require()` or `import * as`.
import { isSdkSpecifier } from "@oc/openclaw-compat";

const SDK_PATH = /\/plugin-sdk[\w/-]*["'`]/g;
/** Any call with a string argument, because minifiers rename `require`, or the head of `import * as`. */
const MODULE_EXPRESSION_HEAD = /(?<=((?:\(\s*(?:\/\*[^*]*\*\/\s*)*|\*\s*as ([\w$]+) from\s*)["'`]([\w@]+)))/y;
/** The calls, `await` and arrow functions that bundlers and lazy loaders put around a module expression. */
const OPENING_WRAPPERS = /$(?<=((?:[\s\w$.()]|=>)*))/;
const CLOSING_WRAPPERS = /^(?:\s*(?:,\s*\d\s*)?\))*/;
/** The left side of an assignment: an object pattern, a variable, or the head of a function that returns the module. */
const ASSIGNMENT_TARGET = /(?:\{([^{}]*)\}|([\w$]+))\s*(?:\?\?|\|\|)?=$|function ([\w$]+)\(\)\s*\{$/;
const ARRAY_ASSIGNMENT = /\[([^[\]]*)\]\s*=\s*await Promise\.all\(\[([^[\]]*)$/;
const MEMBER_ACCESS = /^(?:\??\.(?!then\b|catch\b)|\[["'`]|,\s*["'`](?=[\w$]+["'`]\s*\)))([\w$]+)/;
/** The first parameter of a `then` callback or of a lazy loader's selector. */
const CALLBACK =
  /^\s*(?:\.then\(|,)\s*(?:async\s*)?(?:function\s*)?\(?\s*(?:\{([^{}]*)\}|([\w$]+))\s*(?:=>|\)\s*(?:=>|\{))/;
const MAX_CONTEXT_LENGTH = 500;

export interface NamespaceUse {
  specifier: string;
  name: string;
}

const listPatternNames = (pattern: string): string[] =>
  pattern.split(",").flatMap((binding) => /^\s*([\w$]+)/.exec(binding)?.[1] ?? []);

/** Matches `variable` as a whole identifier. The lookbehind follows the name, so that the search skips to its occurrences. */
const findReferences = (source: string, variable: string, suffix: string): RegExpExecArray[] => {
  const name = RegExp.escape(variable);
  return [...source.matchAll(new RegExp(`${name}(?<![\\w$.]${name})${suffix}`, "g"))];
};

function findMemberNames(source: string, variable: string): string[] {
  return findReferences(source, variable, `(?:\\??\\.(?!then\\b|catch\\b)|\\[["'])([\\w$]+)`).map(
    ([, name = ""]) => name,
  );
}

/** Returns the text before `start` that assigns the expression there, also as an element of `Promise.all`. */
function getAssignmentText(source: string, start: number): string {
  const before = source.slice(Math.max(0, start - MAX_CONTEXT_LENGTH), start);
  const [, targets, earlierElements = ""] = ARRAY_ASSIGNMENT.exec(before) ?? [];
  if (targets === undefined) return before.slice(0, before.length - (OPENING_WRAPPERS.exec(before)?.[1]?.length ?? 0));
  const index = earlierElements.replace(/\([^()]*\)/g, "").split(",").length - 1;
  return `${targets.split(/,(?![^{]*\})/)[index] ?? ""}=`;
}

/**
 * Returns the names read from the module, or the promise or loader of it, that the expression between `start` and `end`
 * evaluates to. `visited` contains the variables that have been searched.
 */
function findUsedNames(source: string, start: number, end: number, visited = new Set<string>()): string[] {
  const after = source.slice(end, end + MAX_CONTEXT_LENGTH).replace(CLOSING_WRAPPERS, "");
  const member = MEMBER_ACCESS.exec(after)?.[1];
  if (member) return [member];
  const [head, parameterPattern, parameter] = CALLBACK.exec(after) ?? [];
  if (parameterPattern) return listPatternNames(parameterPattern);
  if (parameter) return findMemberNames(after.slice(head?.length).split(/\)[;,]/, 1)[0] ?? "", parameter);

  const [, pattern, assigned, variable = assigned] = ASSIGNMENT_TARGET.exec(getAssignmentText(source, start)) ?? [];
  if (pattern) return listPatternNames(pattern);
  if (!variable || visited.has(variable)) return [];
  visited.add(variable);
  const resolutions = findReferences(
    source,
    variable,
    `(?:(?<=(?:await|return) [\\w$]+)(?:\\(\\))?(?![\\w$.(])|(?:\\(\\))?(?=\\.then\\())`,
  );
  return [
    ...findMemberNames(source, variable),
    ...resolutions.flatMap(({ 0: text, index }) => findUsedNames(source, index, index + text.length, visited)),
  ];
}

/** The search is textual and limited to `source`: it misses a module that is passed to a function or to another file. */
export function findNamespaceUses(source: string): NamespaceUse[] {
  return [...source.matchAll(SDK_PATH)].flatMap(({ 0: path, index }) => {
    MODULE_EXPRESSION_HEAD.lastIndex = index;
    const [, head, variable, packageName] = MODULE_EXPRESSION_HEAD.exec(source) ?? [];
    const specifier = packageName + path.slice(0, -1);
    if (!head || !isSdkSpecifier(specifier)) return [];
    const names = variable
      ? findMemberNames(source, variable)
      : findUsedNames(source, index - head.length, index + path.length);
    return [...new Set(names)].map((name) => ({ specifier, name }));
  });
}

/** Whether `source` tests if `name` exists. A missing name must then be `undefined`, so that the fallback runs. */
export function isProbed(source: string, name: string): boolean {
  const access = `[\\w$.?]*(?<![\\w$])${RegExp.escape(name)}(?![\\w$])`;
  const isCalled = new RegExp(`(?<![\\w$])${RegExp.escape(name)}\\)?\\(`).test(source);
  return (
    !isCalled ||
    new RegExp(`(?:typeof\\s+|if\\s*\\(!?)${access}(?!\\()|${RegExp.escape(name)}\\s*(?:\\?|&&|\\|\\|)`).test(source)
  );
}
