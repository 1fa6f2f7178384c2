import * as v from "valibot";

/** Translates valibot's notation for an expected value. */
const WORDS: Record<string, string> = {
  string: "a string",
  number: "a number",
  boolean: "true or false",
  Array: "a list",
  Object: "an object",
  ">=": "at least ",
  "<=": "at most ",
  ">": "more than ",
  "|": "or",
};

function describeIssue(issue: v.GenericIssue, parentKeys: (string | null)[]): string {
  const keys = [...parentKeys, v.getDotPath(issue)];
  // The union member that the value was meant to be is the one that failed below its top level.
  const inner = issue.issues?.find(({ path }) => path);
  if (inner) return describeIssue(inner, keys);
  const path = keys.filter(Boolean).join(".") || "the top level";
  if (issue.input === undefined) return `${path} is required`;
  const expected = issue.expected
    ?.replace(/^\((.*)\)$/, "$1")
    .replace(/"[^"]*"|\w+|[<>]=?|\|/g, (token) => WORDS[token] ?? token);
  return `${path} must be ${issue.message || expected || `a valid ${issue.type}`}`;
}

/**
 * Describes the first difference between untrusted `value` and `schema`. A rule's custom message completes "must be".
 * Valibot's default messages are disabled because they quote the value, which may be a secret.
 */
export function findShapeError(schema: v.GenericSchema, value: unknown): string | undefined {
  const [issue] = v.safeParse(schema, value, { abortEarly: true, message: "" }).issues ?? [];
  return issue && describeIssue(issue, []);
}
