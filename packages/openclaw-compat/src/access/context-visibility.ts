// Decides whether the model receives quotes and history from senders who are not on the allowlist.

import { readSetting } from "@oc/channel";
import type { Config } from "@oc/config";
import { getChannelSection } from "../config/channel-section.ts";

export function resolveChannelContextVisibilityMode(params: {
  cfg: Config;
  channel: string;
  accountId?: string | null;
  configuredContextVisibility?: string;
}): unknown {
  return (
    params.configuredContextVisibility ??
    readSetting(params, (section) => section.contextVisibility) ??
    getChannelSection(params.cfg, "defaults").contextVisibility ??
    "all"
  );
}

interface VisibilityParams {
  mode: string;
  kind: string;
}

export function evaluateSupplementalContextVisibility({
  mode,
  kind,
  senderAllowed,
}: VisibilityParams & { senderAllowed: boolean }) {
  if (mode === "all") return { include: true, reason: "mode_all" };
  if (senderAllowed) return { include: true, reason: "sender_allowed" };
  const include = mode === "allowlist_quote" && kind === "quote";
  return { include, reason: include ? "quote_override" : "blocked" };
}

export function filterSupplementalContextItems<Item>(
  params: VisibilityParams & { items: readonly Item[]; isSenderAllowed(item: Item): boolean },
): { items: Item[]; omitted: number } {
  const items = params.items.filter(
    (item) => evaluateSupplementalContextVisibility({ ...params, senderAllowed: params.isSenderAllowed(item) }).include,
  );
  return { items, omitted: params.items.length - items.length };
}

export const shouldIncludeSupplementalContext = (params: VisibilityParams & { senderAllowed: boolean }): boolean =>
  evaluateSupplementalContextVisibility(params).include;

export function filterChannelInboundQuoteContext<Quote extends { senderAllowed?: boolean }>(
  mode: string | undefined,
  quote?: Quote,
): Quote | undefined {
  // `allowlist_quote` admits the quote of an unlisted sender, but not one whose sender was never checked.
  const kind = quote?.senderAllowed === undefined ? "unchecked" : "quote";
  const senderAllowed = quote?.senderAllowed === true;
  return shouldIncludeSupplementalContext({ mode: mode ?? "all", kind, senderAllowed }) ? quote : undefined;
}

export function resolveInboundSupplementalSenderAllowed(params: {
  isGroup: boolean;
  groupPolicy: string;
  allowFrom: unknown[];
  isSenderAllowed(allowFrom: unknown[]): boolean;
}): boolean {
  return !params.isGroup || params.groupPolicy !== "allowlist" || params.isSenderAllowed(params.allowFrom);
}
