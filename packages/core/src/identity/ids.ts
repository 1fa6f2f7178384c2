export const DEFAULT_AGENT_ID = "main";
export const DEFAULT_ACCOUNT_ID = "default";

const VALID_ID = /^[a-z0-9][a-z0-9_-]{0,63}$/;
/** Account ids become object keys in the config. */
const UNSAFE_KEYS = new Set(["__proto__", "prototype", "constructor"]);

function toSlug(id: string | null | undefined): string {
  const normalized = (id ?? "").trim().toLowerCase();
  if (VALID_ID.test(normalized)) return normalized;
  const dashed = normalized.replace(/[^a-z0-9_-]+/g, "-");
  return dashed.replace(/^-+|(?<!-)-+$/g, "").slice(0, 64);
}

/** Converts `id` to a slug that is safe in a path: `Big Bot` becomes `big-bot`. A blank id becomes `main`. */
export function normalizeAgentId(id: string | null | undefined): string {
  return toSlug(id) || DEFAULT_AGENT_ID;
}

/** Converts `id` to a slug, as `normalizeAgentId` does. A blank id or a prototype key becomes `default`. */
export function normalizeAccountId(id: string | null | undefined): string {
  const normalized = toSlug(id);
  return normalized === "" || UNSAFE_KEYS.has(normalized) ? DEFAULT_ACCOUNT_ID : normalized;
}
