// Computes the allowlists that apply to one message.
import type { PluginPairing } from "../../pairing/types.ts";
import { isAccessGroupMember, normalizeEntries, parseAccessGroupAllowFromEntry } from "./access-groups.ts";
import { createSenderMatcher, isWildcard } from "./sender-identity.ts";
import type { AccessParams, RoutePolicy } from "./types.ts";

/** Returns the paired sender ids. Wildcard and access group entries are ignored: an approval covers one sender. */
export async function readPairedSenders(pairing: PluginPairing, params: AccessParams): Promise<string[]> {
  const { channelId, accountId, dmPolicy = "pairing" } = params;
  if (dmPolicy !== "pairing") return [];
  const readHostStore = () =>
    params.useDefaultPairingStore ? pairing.readAllowFromStore({ channel: channelId, accountId }) : [];
  return normalizeEntries(
    await (params.readStoreAllowFrom ?? readHostStore)({ channelId, accountId, dmPolicy }),
  ).filter((entry) => !isWildcard(params.identity, entry) && !parseAccessGroupAllowFromEntry(entry));
}

/** Returns `groupAllowFrom` or, if it is empty and `fallsBack`, `allowFrom`. */
export function getGroupEntries({ allowFrom, groupAllowFrom }: AccessParams, fallsBack = true): string[] {
  const entries = normalizeEntries(groupAllowFrom);
  return entries.length === 0 && fallsBack ? normalizeEntries(allowFrom) : entries;
}

/** Applies the routes to the group's allowlist and policy, and finds the route that blocks the message. */
export function applyRoutes(params: AccessParams, dmAllowlist: string[]) {
  const groupEntries = getGroupEntries(params, params.policy?.groupAllowFromFallbackToAllowFrom);
  const routes = [params.route ?? []].flat().filter((route) => route.configured !== false);
  routes.sort((a, b) => (a.precedence ?? 0) - (b.precedence ?? 0));
  const getRouteSenders = ({ senderAllowFrom, senderAllowFromSource: source }: RoutePolicy): string[] =>
    normalizeEntries(
      senderAllowFrom ?? (source && { "effective-dm": dmAllowlist, "effective-group": groupEntries }[source]),
    );
  const blockingRoute = routes.find((route) => route.allowed === false || route.enabled === false);
  const hasEmptyRoute = routes.some(
    (route) => route.senderPolicy === "deny-when-empty" && getRouteSenders(route).length === 0,
  );
  const overridingRoute = routes.findLast(({ senderPolicy = "inherit" }) => senderPolicy !== "inherit");
  return {
    groupAllowlist: overridingRoute
      ? getRouteSenders(overridingRoute)
      : normalizeEntries([...groupEntries, ...routes.flatMap(getRouteSenders)]),
    groupPolicy: overridingRoute && params.groupPolicy === "open" ? "allowlist" : (params.groupPolicy ?? "allowlist"),
    blockCode: blockingRoute ? "route_blocked" : hasEmptyRoute ? "route_sender_empty" : undefined,
    blockReason: blockingRoute?.blockReason,
  };
}

/** Returns a predicate that tests whether an allowlist includes the sender, directly or through an access group. */
export function createAllowlistMatcher(params: AccessParams): (list: string[]) => Promise<boolean> {
  const { minIdentifierAuthentication, mutableIdentifierMatching } = params.policy ?? {};
  const minimum = minIdentifierAuthentication ?? (mutableIdentifierMatching === "enabled" ? "mutable" : "asserted");
  const includesSender = createSenderMatcher(params.identity, params.subject, minimum);
  const memberships = new Map<string, Promise<boolean>>();
  const isMember = (name: string) =>
    memberships.getOrInsertComputed(name, () => isAccessGroupMember(params, name, includesSender));
  return async (list) =>
    includesSender(list.filter((entry) => !parseAccessGroupAllowFromEntry(entry))) ||
    (await Promise.all(list.flatMap((entry) => parseAccessGroupAllowFromEntry(entry) ?? []).map(isMember))).includes(
      true,
    );
}
