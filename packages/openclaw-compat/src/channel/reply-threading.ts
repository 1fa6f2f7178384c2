// Decides which messages of a reply quote the message that they reply to, by the channel's `replyToMode`.
import { readSetting } from "@oc/channel";
import type { Config } from "@oc/config";
import { trimToUndefined } from "@oc/core";

export const isSingleUseReplyToMode = (mode?: string): boolean => mode === "first" || mode === "batched";

export function resolveBatchedReplyThreadingPolicy(mode: string, isBatched: boolean): object | undefined {
  return mode === "batched" ? { implicitCurrentMessage: isBatched ? "allow" : "deny" } : undefined;
}

export function createReplyReferencePlanner(options: {
  replyToMode: string;
  existingId?: string;
  startId?: string;
  allowReference?: boolean;
  hasReplied?: boolean;
}) {
  const { replyToMode, allowReference = true } = options;
  const id =
    allowReference && replyToMode !== "off"
      ? (trimToUndefined(options.existingId) ?? trimToUndefined(options.startId))
      : undefined;
  let hasReplied = options.hasReplied ?? false;
  const peek = (): string | undefined => (hasReplied && isSingleUseReplyToMode(replyToMode) ? undefined : id);
  return {
    peek,
    hasReplied: (): boolean => hasReplied,
    markSent(): void {
      hasReplied = true;
    },
    use(): string | undefined {
      const reference = peek();
      hasReplied ||= reference !== undefined;
      return reference;
    },
  };
}

/** Returns a function that supplies `replyToId` for each message of one payload. */
export function createReplyToFanout({
  replyToId,
  replyToMode,
  replyToIdSource,
}: {
  replyToId?: string | null;
  replyToMode?: string;
  replyToIdSource?: string;
}): () => string | undefined {
  const isSingleUse = replyToIdSource !== "explicit" && isSingleUseReplyToMode(replyToMode);
  return createReplyReferencePlanner({ replyToMode: isSingleUse ? "first" : "all", startId: replyToId ?? undefined })
    .use;
}

type ModeParams = { cfg: Config; accountId?: string | null; chatType?: string };

export const createStaticReplyToModeResolver = (mode: string) => (): string => mode;

export const createTopLevelChannelReplyToModeResolver =
  (channel: string) =>
  (params: ModeParams): unknown =>
    readSetting({ ...params, channel }, (section) => section.replyToMode) ?? "off";

export function createScopedAccountReplyToModeResolver(options: {
  resolveAccount(cfg: Config, accountId?: string | null): unknown;
  resolveReplyToMode(account: unknown, chatType?: string): string | undefined;
  fallback?: string;
}): (params: ModeParams) => string {
  return ({ cfg, accountId, chatType }) =>
    options.resolveReplyToMode(options.resolveAccount(cfg, accountId), chatType) ?? options.fallback ?? "off";
}
