import { isRecord } from "@oc/core";

type Fields = Record<string, unknown>;

const MEDIA_FIELDS = { path: "MediaPath", url: "MediaUrl", contentType: "MediaType" };

function withCanonicalMedia(message: Fields): Fields {
  const rest = { ...message };
  const media: Fields[] = [];
  for (const [name, field] of Object.entries(MEDIA_FIELDS)) {
    const list = rest[`${field}s`];
    (Array.isArray(list) && list.length > 0 ? list : [rest[field]]).forEach((value, index) => {
      if (value) media[index] = { ...media[index], [name]: value };
    });
    delete rest[field];
    delete rest[`${field}s`];
  }
  if (media.length === 0) return message;
  const metadata = isRecord(message.__openclaw) ? message.__openclaw : {};
  return { ...rest, __openclaw: { media: Array.from(media, (item) => item ?? {}), ...metadata } };
}

/** Derives an id from the event's index in the file, so that a repeated import produces the same ids. */
const createEventId = (index: unknown): string => `imported-${index}`;

/** Creates a function that upgrades one file's events to version 3. Call it with each event in order. */
export function createEventUpgrader(): (event: Fields) => Fields {
  let version = 1;
  let index = -1;
  let previousId: unknown = null;

  return (event) => {
    index++;
    if (event.type === "session") {
      version = typeof event.version === "number" ? event.version : 1;
      return { ...event, version: 3 };
    }
    const upgraded: Fields = { ...event, id: event.id ?? createEventId(index) };
    if (version === 1 && event.parentId === undefined) upgraded.parentId = previousId;
    previousId = upgraded.id;
    if (event.type === "compaction" && typeof event.firstKeptEntryIndex === "number") {
      upgraded.firstKeptEntryId ??= createEventId(event.firstKeptEntryIndex);
      delete upgraded.firstKeptEntryIndex;
    }
    const { message } = event;
    if (!isRecord(message)) return upgraded;
    if (message.role === "user") upgraded.message = withCanonicalMedia(message);
    if (version < 3 && message.role === "hookMessage") {
      upgraded.message = { ...message, role: "custom", customType: message.customType ?? "hook" };
    }
    return upgraded;
  };
}

/** Moves the flat routing fields of an older entry into `delivery`. */
export function upgradeEntry(entry: Fields): Fields {
  if (entry.delivery) return entry;
  const { route, deliveryContext, origin, channel, lastChannel, lastTo, lastAccountId, lastThreadId, ...rest } = entry;
  const flatContext = { channel: lastChannel ?? channel, to: lastTo, accountId: lastAccountId, threadId: lastThreadId };
  const context = { ...flatContext, ...(isRecord(deliveryContext) && deliveryContext) };
  if (!route && !origin && !context.channel && !context.to) return rest;
  if (context.channel === "webchat" && !context.to) return { ...rest, delivery: { kind: "internal" } };
  const { to, accountId, threadId } = context;
  const derivedRoute = {
    channel: context.channel,
    accountId,
    target: to && { to },
    thread: threadId && { id: threadId },
  };
  const resolvedOrigin = origin ?? { provider: context.channel, to, accountId, threadId };
  return { ...rest, delivery: { kind: "external", route: route ?? derivedRoute, context, origin: resolvedOrigin } };
}
