// Decides from a channel's allowlists who may send direct messages, run commands and approve.
import { mergeAllowFromEntries } from "./allowlists.ts";

interface CommandSenderParams {
  isGroup: boolean;
  dmPolicy: string;
  senderId: string;
  configuredAllowFrom: string[];
  configuredGroupAllowFrom?: string[];
  isSenderAllowed(senderId: string, allowFrom: string[]): boolean;
  readAllowFromStore(): Promise<string[]>;
}

/** Paired senders count only in a direct chat under the `pairing` policy. An empty list authorizes no command. */
export async function resolveSenderCommandAuthorizationWithRuntime(params: CommandSenderParams) {
  const { isGroup, configuredAllowFrom, configuredGroupAllowFrom = [] } = params;
  const paired = !isGroup && params.dmPolicy === "pairing" ? await params.readAllowFromStore() : [];
  const effectiveAllowFrom = mergeAllowFromEntries(configuredAllowFrom, paired);
  const effectiveGroupAllowFrom = configuredGroupAllowFrom.length > 0 ? configuredGroupAllowFrom : configuredAllowFrom;
  const list = isGroup ? effectiveGroupAllowFrom : effectiveAllowFrom;
  const senderAllowedForCommands = params.isSenderAllowed(params.senderId, list);
  return {
    effectiveAllowFrom,
    effectiveGroupAllowFrom,
    senderAllowedForCommands,
    commandAuthorized: list.length > 0 && senderAllowedForCommands,
  };
}

export function resolveDirectDmAuthorizationOutcome(params: {
  isGroup: boolean;
  dmPolicy: string;
  senderAllowedForCommands: boolean;
}): string {
  if (params.isGroup) return "allowed";
  return params.dmPolicy === "disabled" ? "disabled" : params.senderAllowedForCommands ? "allowed" : "unauthorized";
}

/** Returns the `explicit` approvers or, if there are none, the allowlisted senders and the default recipient. */
export function resolveApprovalApprovers(
  params: Partial<Record<"explicit" | "allowFrom" | "extraAllowFrom", (string | number)[] | null>> & {
    defaultTo?: string | null;
    normalizeApprover(entry: string | number): string | undefined;
    normalizeDefaultTo?(entry: string): string | undefined;
  },
): string[] {
  const { normalizeApprover, normalizeDefaultTo = normalizeApprover, defaultTo } = params;
  const normalizeList = (list?: (string | number)[] | null) =>
    (list ?? []).flatMap((id) => normalizeApprover(id) || []);
  const explicit = normalizeList(params.explicit);
  const defaultRecipient = (defaultTo?.trim() && normalizeDefaultTo(defaultTo.trim())) || [];
  const inferred = normalizeList(params.allowFrom).concat(normalizeList(params.extraAllowFrom), defaultRecipient);
  return [...new Set(explicit.length > 0 ? explicit : inferred)];
}
