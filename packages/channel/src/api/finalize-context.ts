import { omitUndefined, trimToUndefined } from "@oc/core";
import { normalizeChatType } from "../model/ids.ts";
import type { CommandTurn, FinalizedContext, InboundAttachment, MsgContext } from "../model/message-context.ts";
import { parseCommand } from "../policy/command-detection.ts";

const TEXT_FIELDS = `Body BodyForAgent BodyForCommands CommandBody RawBody Transcript rawText agentText commandText
  ReplyToBody ThreadStarterBody ThreadHistoryBody GroupSystemPrompt`.split(/\s+/);
const LEGACY_FIELDS = [
  ["UntrustedContext", "ChannelPromptContext"],
  ["UntrustedStructuredContext", "ChannelStructuredContext"],
] as const;

const normalizeNewlines = (text: string): string => text.replace(/\r\n?/g, "\n");

function buildConversationLabel(ctx: MsgContext): string | undefined {
  const from = trimToUndefined(ctx.From);
  const explicitLabel = trimToUndefined(ctx.ConversationLabel) ?? trimToUndefined(ctx.ThreadLabel);
  if (explicitLabel || ctx.ChatType === "direct") return explicitLabel ?? trimToUndefined(ctx.SenderName) ?? from;
  const room =
    trimToUndefined(ctx.GroupChannel) ?? trimToUndefined(ctx.GroupSubject) ?? trimToUndefined(ctx.GroupSpace) ?? from;
  const id = from?.split(":").at(-1) ?? "";
  return room && /^(?:-?\d+|[^\s@]+@[^\s@]+)$/.test(id) && !room.includes(id) ? `${room} id:${id}` : room;
}

/** Deletes the fields `<name>` and `<name>s` from `ctx`, and returns their values by attachment index. */
function extractMediaField(ctx: MsgContext, name: string): (string | undefined)[] {
  const single = trimToUndefined(ctx[name]);
  const multiple = ctx[`${name}s`];
  for (const field of [name, `${name}s`]) if (field in ctx) delete ctx[field];
  const values = Array.isArray(multiple) ? multiple.map(trimToUndefined) : [];
  if (single) values[0] ??= single;
  return values;
}

function mergeMediaFields(ctx: MsgContext): void {
  const paths = extractMediaField(ctx, "MediaPath");
  const urls = extractMediaField(ctx, "MediaUrl");
  const types = extractMediaField(ctx, "MediaType");
  const length = Math.max(paths.length, urls.length, types.length, ctx.media?.length ?? 0);
  if (length === 0) return;
  ctx.media = Array.from({ length }, (_, index) => {
    const flatFields = omitUndefined({ path: paths[index], url: urls[index], contentType: types[index] });
    const attachment: InboundAttachment = { ...flatFields, ...omitUndefined(ctx.media?.[index] ?? {}) };
    if ((attachment.path || attachment.url) && !attachment.kind) attachment.contentType ||= "application/octet-stream";
    return attachment;
  });
}

function buildCommandTurn({ CommandSource: source, CommandAuthorized, commandText: body }: MsgContext): CommandTurn {
  if (!source) return { kind: "normal", source: "message", authorized: false, body };
  const kind = source === "native" ? "native" : "text-slash";
  return { kind, source, authorized: CommandAuthorized === true, commandName: parseCommand(body)?.name, body };
}

/** Sets the derived fields of `context` in place, and returns it. It is idempotent. */
export function finalizeInboundContext<Context extends MsgContext>(
  context: Context,
  force: { forceBodyForAgent?: boolean; forceBodyForCommands?: boolean } = {},
): Context & FinalizedContext {
  const ctx: MsgContext = context;
  for (const field of TEXT_FIELDS) if (typeof ctx[field] === "string") ctx[field] = normalizeNewlines(ctx[field]);
  for (const [legacyName, name] of LEGACY_FIELDS) {
    if (!(legacyName in ctx)) continue;
    ctx[name] ??= ctx[legacyName] as never;
    delete ctx[legacyName];
  }
  ctx.ChannelPromptContext &&= ctx.ChannelPromptContext.filter(trimToUndefined).map(normalizeNewlines);
  ctx.ChatType &&= normalizeChatType(ctx.ChatType) ?? ctx.ChatType;
  ctx.CommandAuthorized = ctx.CommandAuthorized === true;

  ctx.Body ??= "";
  ctx.rawText ??= ctx.RawBody ?? ctx.Transcript ?? ctx.Body;
  const commandBody = ctx.CommandBody ?? ctx.rawText;
  ctx.agentText = force.forceBodyForAgent ? ctx.Body : (ctx.agentText ?? ctx.BodyForAgent ?? commandBody);
  ctx.commandText = force.forceBodyForCommands ? commandBody : (ctx.commandText ?? ctx.BodyForCommands ?? commandBody);
  ctx.BodyForAgent = ctx.agentText;
  ctx.BodyForCommands = ctx.commandText;
  ctx.CommandTurn ??= buildCommandTurn(ctx);

  const label = buildConversationLabel(ctx);
  if (label) ctx.ConversationLabel = label;
  mergeMediaFields(ctx);
  return context as Context & FinalizedContext;
}
