// Parsers for the recipient of a message, such as `user:42` or `chat_id:7`.
import { OcError, trimToUndefined } from "@oc/core";
import { parseStrictPositiveInteger } from "../util/numbers.ts";

type Target = { kind: string; id: string; raw: string; normalized: string };

const createTargetError = (message: string): OcError => new OcError("CHANNEL_TARGET_INVALID", message);

export const missingTargetError = (platform: string, hint = ""): Error =>
  createTargetError(`A message to ${platform} requires a target ${hint}`.trim());
export const buildMessagingTarget = (kind: string, id: string, raw: string): Target => ({
  kind,
  id,
  raw,
  normalized: `${kind}:${id}`.toLowerCase(),
});

export function ensureTargetId({
  candidate,
  pattern,
  errorMessage,
}: {
  candidate: string;
  pattern: RegExp;
  errorMessage: string;
}): string {
  if (candidate.search(pattern) < 0) throw createTargetError(errorMessage);
  return candidate;
}

export function requireTargetKind({
  platform,
  target,
  kind,
}: {
  platform: string;
  target?: Target;
  kind: string;
}): string {
  if (target?.kind !== kind) throw createTargetError(`A ${platform} ${kind} id is required (use ${kind}:<id>)`);
  return target.id;
}

/** Returns the trimmed text after `prefix`, or `undefined` if `text` does not start with it. Case is ignored. */
const stripPrefix = (text: string, prefix: string): string | undefined =>
  text.toLowerCase().startsWith(prefix) ? text.slice(prefix.length).trim() : undefined;

/** Parses a mention, a prefixed id or `@<id>`. Returns `undefined` for any other text. */
export function parseMentionPrefixOrAtUserTarget(params: {
  raw: string;
  mentionPattern: RegExp;
  prefixes: { prefix: string; kind: string }[];
  atUserPattern: RegExp;
  atUserErrorMessage: string;
}): Target | undefined {
  const { raw, atUserPattern: pattern, atUserErrorMessage: errorMessage } = params;
  const mentionedId = raw.match(params.mentionPattern)?.[1];
  if (mentionedId) return buildMessagingTarget("user", mentionedId, raw);
  for (const { prefix, kind } of params.prefixes) {
    const id = stripPrefix(raw, prefix);
    if (id) return buildMessagingTarget(kind, id, raw);
  }
  return raw.startsWith("@")
    ? buildMessagingTarget("user", ensureTargetId({ candidate: raw.slice(1).trim(), pattern, errorMessage }), raw)
    : undefined;
}

export const stringifyRouteThreadId = (id: unknown): string | undefined =>
  trimToUndefined(typeof id === "number" ? String(id) : id);

type Route = Partial<Record<"channel" | "to" | "accountId" | "threadId", unknown>>;

export function channelRouteTargetsMatchExact({ left, right }: { left?: Route; right?: Route }): boolean {
  const fields = ["channel", "to", "accountId", "threadId"] as const;
  return Boolean(
    left &&
      right &&
      fields.every((field) => stringifyRouteThreadId(left[field]) === stringifyRouteThreadId(right[field])),
  );
}

type ChatPrefixes = { trimmed: string } & Record<
  "chatIdPrefixes" | "chatGuidPrefixes" | "chatIdentifierPrefixes",
  string[]
>;
type ChatTarget = { kind: string; handle?: string; chatId?: number; chatGuid?: string; chatIdentifier?: string };

function findChatPrefix({ trimmed, chatIdPrefixes, chatGuidPrefixes, chatIdentifierPrefixes }: ChatPrefixes) {
  const forms = [
    ["chat_id", "chatId", chatIdPrefixes],
    ["chat_guid", "chatGuid", chatGuidPrefixes],
    ["chat_identifier", "chatIdentifier", chatIdentifierPrefixes],
  ] as const;
  return forms
    .flatMap(([kind, field, prefixes]) =>
      prefixes.map((prefix) => ({ kind, field, text: stripPrefix(trimmed, prefix) })),
    )
    .find(({ text }) => text !== undefined);
}

export function parseChatAllowTargetPrefixes(params: ChatPrefixes): ChatTarget | null {
  const { kind = "", field = "", text } = findChatPrefix(params) ?? {};
  const value = kind === "chat_id" ? parseStrictPositiveInteger(text) : text;
  return value ? { kind, [field]: value } : null;
}

export function parseChatTargetPrefixesOrThrow(params: ChatPrefixes): ChatTarget | null {
  const target = parseChatAllowTargetPrefixes(params);
  if (!target && findChatPrefix(params)) throw createTargetError(`Invalid chat target: ${params.trimmed}`);
  return target;
}

type ServiceParams = { trimmed: string; servicePrefixes: { prefix: string; service?: string }[] };

const findServicePrefix = ({ trimmed, servicePrefixes }: ServiceParams) =>
  servicePrefixes
    .map(({ prefix, service }) => ({ service, text: stripPrefix(trimmed, prefix) }))
    .find(({ text }) => text !== undefined);

export function resolveServicePrefixedTarget(
  params: ServiceParams & { isChatTarget(text: string): boolean; parseTarget(text: string): object },
): object | null {
  const { service, text } = findServicePrefix(params) ?? {};
  if (text === undefined) return null;
  if (!text) throw createTargetError(`${params.trimmed} requires a target`);
  return params.isChatTarget(text.toLowerCase()) ? params.parseTarget(text) : { kind: "handle", to: text, service };
}

export function resolveServicePrefixedChatTarget(
  params: ServiceParams & ChatPrefixes & { extraChatPrefixes?: string[]; parseTarget(text: string): object },
): object | null {
  const isChatTarget = (trimmed: string): boolean =>
    Boolean(
      findChatPrefix({ ...params, trimmed }) ?? params.extraChatPrefixes?.some((prefix) => trimmed.startsWith(prefix)),
    );
  return resolveServicePrefixedTarget({ ...params, isChatTarget });
}

type AllowParams = ServiceParams & { parseAllowTarget(text: string): ChatTarget };

export function resolveServicePrefixedAllowTarget(params: AllowParams): ChatTarget | null {
  const text = findServicePrefix(params)?.text;
  return text === undefined ? null : text ? params.parseAllowTarget(text) : { kind: "handle", handle: "" };
}

export const resolveServicePrefixedOrChatAllowTarget = (params: AllowParams & ChatPrefixes): ChatTarget | null =>
  resolveServicePrefixedAllowTarget(params) ?? parseChatAllowTargetPrefixes(params);

/** An entry that names a chat matches only with `allowConversationTargets`, because it admits all of the chat's members. */
export function createAllowedChatSenderMatcher(options: {
  normalizeSender(sender: string): string;
  parseAllowTarget(entry: string): ChatTarget;
  allowConversationTargets?: boolean;
}) {
  return (
    message: Omit<ChatTarget, "kind"> & {
      allowFrom: (string | number)[];
      sender: string;
      allowConversationTargets?: boolean;
    },
  ): boolean =>
    message.allowFrom
      .map((entry) => String(entry).trim())
      .filter(Boolean)
      .some((entry) => {
        if (entry === "*") return true;
        const target = options.parseAllowTarget(entry);
        if (target.kind === "handle")
          return Boolean(target.handle) && target.handle === options.normalizeSender(message.sender);
        const isSameChat = (["chatId", "chatGuid", "chatIdentifier"] as const).some(
          (field) => target[field] && target[field] === message[field],
        );
        return isSameChat && (message.allowConversationTargets ?? options.allowConversationTargets) === true;
      });
}
