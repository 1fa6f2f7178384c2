import { getOwnProperty, OcError, trimToUndefined } from "@oc/core";
import { parseStrictFiniteNumber, parseStrictInteger } from "./numbers.ts";
import { normalizeTrimmedStringList } from "./strings.ts";

type Params = Record<string, unknown>;

const createInputError = (message: string): OcError => new OcError("TOOL_INPUT_INVALID", message);

/** Returns a tool argument by `key` or by its snake_case form. */
const getRawParam = (params: Params, key: string): unknown =>
  getOwnProperty(params, key) ?? getOwnProperty(params, key.replace(/(?<=[a-z0-9])[A-Z]/g, "_$&").toLowerCase());

interface StringParamOptions {
  required?: boolean;
  trim?: boolean;
  allowEmpty?: boolean;
  label?: string;
}

export function readStringParam(
  params: Record<string, unknown>,
  key: string,
  options: StringParamOptions = {},
): string | undefined {
  const { required = false, trim = true, allowEmpty = false, label = key } = options;
  const raw = getRawParam(params, key);
  const value = typeof raw === "string" && trim ? raw.trim() : raw;
  if (typeof value === "string" && (value || allowEmpty)) return value;
  if (required) throw createInputError(`${label} required`);
  return undefined;
}

export function readNumberParam(
  params: Params,
  key: string,
  { required = false, integer = false, label = key } = {},
): number | undefined {
  const value = parseStrictFiniteNumber(getRawParam(params, key));
  if (value === undefined && required) throw createInputError(`${label} required`);
  return value && integer ? Math.trunc(value) : value;
}

const createIntegerReader =
  (min: 0 | 1) =>
  (
    params: Params,
    key: string,
    { max = Infinity, message = `${key} must be a ${min ? "positive" : "non-negative"} integer` } = {},
  ): number | undefined => {
    const raw = getRawParam(params, key) ?? "";
    const value = parseStrictInteger(raw);
    if (value === undefined ? raw !== "" : value < min || value > max) throw createInputError(message);
    return value;
  };

export const readPositiveIntegerParam = createIntegerReader(1);
export const readNonNegativeIntegerParam = createIntegerReader(0);

export function readStringOrNumberParam(params: Params, key: string, options?: StringParamOptions): string | undefined {
  const raw = getRawParam(params, key);
  return Number.isFinite(raw) ? String(raw) : readStringParam(params, key, options);
}

export function readStringArrayParam(
  params: Params,
  key: string,
  { required = false, label = key } = {},
): string[] | undefined {
  const values = normalizeTrimmedStringList([getRawParam(params, key)].flat());
  if (values.length === 0 && required) throw createInputError(`${label} required`);
  return values.length > 0 ? values : undefined;
}

export function readReactionParams(
  params: Params,
  { emojiKey = "emoji", removeKey = "remove", removeErrorMessage = "" },
) {
  const emoji = readStringParam(params, emojiKey, { required: true, allowEmpty: true });
  const remove = readBooleanParam(params, removeKey) ?? false;
  if (remove && !emoji) throw createInputError(removeErrorMessage);
  return { emoji, remove, isEmpty: !emoji };
}

export const resolveReactionMessageId = ({ args, toolContext }: { args: Params; toolContext?: Params }): unknown =>
  readStringOrNumberParam(args, "messageId") ?? toolContext?.currentMessageId;

/** Returns the forum tags in `value` that have a name. */
export function parseAvailableTags(value: unknown): object[] | undefined {
  const tags = Array.isArray(value) ? value.filter((tag) => typeof tag?.name === "string") : [];
  return tags.length > 0 ? tags : undefined;
}

export function assertMediaNotDataUrl(media: string): void {
  if (/^\s*data:/i.test(media)) throw createInputError("media must be a path or an HTTP URL, not a data: URL");
}

export class ToolAuthorizationError extends OcError {
  override name = "ToolAuthorizationError";
  readonly status = 403;

  constructor(message: string) {
    super("TOOL_NOT_AUTHORIZED", message);
  }
}

export function readBooleanParam(params: Params, key: string): boolean | undefined {
  return getOwnProperty({ true: true, false: false }, String(getRawParam(params, key)).trim().toLowerCase());
}

/** Marks a schema as optional, with the markers of both TypeBox 1 and earlier versions. */
const markOptional = (schema: object): object =>
  Object.defineProperties(schema, {
    "~optional": { value: true },
    [Symbol.for("TypeBox.Optional")]: { value: "Optional" },
  });

export const stringEnum = (values: readonly string[], options?: object): object => ({
  type: "string",
  enum: [...values],
  ...options,
});

export const optionalStringEnum = (values: readonly string[], options?: object): object =>
  markOptional(stringEnum(values, options));

export const optionalPositiveIntegerSchema = (options?: object): object =>
  markOptional({ type: "integer", minimum: 1, ...options });

/** Returns the recipient in a tool call's `args` if `args.action` equals `action`, else `null`. */
export function extractToolSend(
  args: Record<string, unknown>,
  action = "sendMessage",
): { to: string; accountId?: string; threadId?: string } | null {
  if (trimToUndefined(args.action) !== action || typeof args.to !== "string" || !args.to) return null;
  return {
    to: args.to,
    accountId: trimToUndefined(args.accountId),
    threadId: trimToUndefined(String(args.threadId ?? "")),
  };
}
