// Decides whether a sender may message the bot and run commands. Missing or unknown settings deny access.
import { omitUndefined } from "@oc/core";
import type { PluginPairing } from "../../pairing/types.ts";
import { resolveInboundMentionDecision } from "../../policy/mention-decision.ts";
import { normalizeEntries } from "./access-groups.ts";
import { applyRoutes, createAllowlistMatcher, getGroupEntries, readPairedSenders } from "./allowlists.ts";
import { parseEntry } from "./sender-identity.ts";
import type {
  AccessDecision,
  AccessParams,
  AccessResult,
  AllowlistState,
  CommandAccessParams,
  IngressAccess,
} from "./types.ts";

const ADMISSIONS = { allow: "dispatch", block: "drop", pairing: "pairing-required" } as const;

const createAllowDecision = (reasonCode: string): AccessDecision => ({ decision: "allow", reasonCode });
const createBlockDecision = (reasonCode: string): AccessDecision => ({ decision: "block", reasonCode });

function evaluateDmPolicy({ dmPolicy = "pairing", event }: AccessParams, isListed: boolean): AccessDecision {
  if (!["pairing", "allowlist", "open"].includes(dmPolicy)) return createBlockDecision("dm_policy_disabled");
  if (isListed) return createAllowDecision(dmPolicy === "open" ? "dm_policy_open" : "dm_policy_allowlisted");
  if (dmPolicy !== "pairing") return createBlockDecision("dm_policy_not_allowlisted");
  return event?.mayPair === false || event?.authMode === "origin-subject"
    ? createBlockDecision("event_pairing_not_allowed")
    : { decision: "pairing", reasonCode: "dm_policy_pairing_required" };
}

function evaluateGroupPolicy(policy: string, list: string[], isListed: boolean): AccessDecision {
  if (policy === "open") return createAllowDecision("group_policy_open");
  if (policy !== "allowlist") return createBlockDecision("group_policy_disabled");
  if (list.length === 0) return createBlockDecision("group_policy_empty_allowlist");
  return isListed ? createAllowDecision("group_policy_allowed") : createBlockDecision("group_policy_not_allowlisted");
}

/** Returns the entries that may run commands: the owners and, in a group, those of its allowlist. */
function listCommandSenders(
  command: CommandAccessParams,
  isDirect: boolean,
  dmAllowlist: string[],
  groupAllowlist: string[],
): string[] {
  const owners =
    command.commandOwnerAllowFrom ?? (!isDirect && command.groupOwnerAllowFrom === "none" ? [] : dmAllowlist);
  return normalizeEntries([
    ...owners,
    ...(!isDirect || command.directGroupAllowFrom === "effective" ? groupAllowlist : []),
  ]);
}

function describeAllowlist({ identity }: AccessParams, list: string[]): AllowlistState {
  const normalizedEntries = list.flatMap((entry) => parseEntry(identity, entry));
  return { normalizedEntries, hasMatchableEntries: normalizedEntries.length > 0 || list.includes("*") };
}

async function resolveAccess(pairing: PluginPairing, params: AccessParams): Promise<AccessResult> {
  const command = params.command && params.command.requested !== false ? params.command : undefined;
  const authMode = params.event?.authMode === "command" && !command ? "inbound" : (params.event?.authMode ?? "inbound");
  const isDirect = params.conversation.kind === "direct" || params.conversation.kind === "dm";
  const includesSender = createAllowlistMatcher(params);
  const dmAllowlist = normalizeEntries([
    ...(params.allowFrom ?? []),
    ...(isDirect ? await readPairedSenders(pairing, params) : []),
  ]);
  const { groupAllowlist, groupPolicy, blockCode, blockReason } = applyRoutes(params, dmAllowlist);
  const isListed = await includesSender(isDirect ? dmAllowlist : groupAllowlist);
  const policyDecision = isDirect
    ? evaluateDmPolicy(params, isListed)
    : evaluateGroupPolicy(groupPolicy, groupAllowlist, isListed);
  const senderDecision = blockCode ? createBlockDecision(blockCode) : policyDecision;
  const isSenderAllowed = senderDecision.decision === "allow";
  const isAdmitted = isSenderAllowed || (!blockCode && ["command", "none", "route-only"].includes(authMode));

  const commandGroup = getGroupEntries(
    params,
    command?.commandGroupAllowFromFallbackToAllowFrom ??
      (command?.groupOwnerAllowFrom !== "none" && params.policy?.groupAllowFromFallbackToAllowFrom),
  );
  const authorized =
    command !== undefined &&
    isAdmitted &&
    (command.useAccessGroups !== false || command.modeWhenAccessGroupsOff !== "deny") &&
    (await includesSender(listCommandSenders(command, isDirect, dmAllowlist, commandGroup)));
  const isCommand =
    (command?.hasControlCommand ?? command?.allowTextCommands) === true && command?.allowTextCommands !== false;
  const shouldBlockControlCommand = isCommand && !authorized;

  const { activation } = params.policy ?? {};
  const { shouldSkip, effectiveWasMentioned, shouldBypassMention } = resolveInboundMentionDecision({
    facts: params.mentionFacts ?? { canDetectMention: false, wasMentioned: false },
    policy: {
      requireMention: false,
      allowTextCommands: false,
      ...activation,
      isGroup: !isDirect,
      hasControlCommand: isCommand,
      commandAuthorized: authorized,
    },
  });

  function resolveAdmission(): AccessResult["ingress"] {
    const createDropDecision = (reasonCode: string, decisiveGateId: string) => ({
      ...createBlockDecision(reasonCode),
      admission: "drop" as const,
      decisiveGateId,
    });
    if (!isAdmitted)
      return {
        ...senderDecision,
        admission: ADMISSIONS[senderDecision.decision],
        decisiveGateId: blockCode ? "route" : "sender",
      };
    if (shouldBlockControlCommand) return createDropDecision("control_command_unauthorized", "command");
    // The host cannot verify who sent the message that an `origin-subject` event refers to.
    if (authMode === "origin-subject" || (authMode === "command" && !authorized))
      return createDropDecision("event_unauthorized", "event");
    if (shouldSkip)
      return { ...createAllowDecision("activation_skipped"), admission: "skip", decisiveGateId: "activation" };
    return {
      ...(isSenderAllowed ? senderDecision : createAllowDecision("event_authorized")),
      admission: "dispatch",
      decisiveGateId: "sender",
    };
  }

  return {
    get state() {
      return {
        allowlists: { dm: describeAllowlist(params, dmAllowlist), group: describeAllowlist(params, groupAllowlist) },
      };
    },
    ingress: resolveAdmission(),
    senderAccess: {
      allowed: isSenderAllowed,
      ...senderDecision,
      gate: { allowed: isSenderAllowed, reasonCode: senderDecision.reasonCode },
      effectiveAllowFrom: dmAllowlist,
      effectiveGroupAllowFrom: groupAllowlist,
      providerMissingFallbackApplied: params.providerMissingFallbackApplied ?? false,
    },
    routeAccess: { allowed: !blockCode, reason: blockReason },
    commandAccess: { requested: command !== undefined, authorized, shouldBlockControlCommand },
    activationAccess: {
      ran: Boolean(activation && params.mentionFacts),
      allowed: !shouldSkip,
      shouldSkip,
      effectiveWasMentioned,
      shouldBypassMention,
    },
  };
}

export function createIngressAccess(pairing: PluginPairing): IngressAccess {
  const resolve: IngressAccess["resolve"] = async (params) =>
    resolveAccess(pairing, {
      ...params,
      dmPolicy: params.policy?.dmPolicy ?? params.dmPolicy,
      groupPolicy: params.policy?.groupPolicy ?? params.groupPolicy,
    });

  return {
    resolve,
    resolveStable: resolve,
    createResolver(settings) {
      const createMethod = (defaults: AccessParams["event"]) => (params: Omit<AccessParams, "channelId">) =>
        resolveAccess(pairing, {
          ...params,
          ...settings,
          accessGroupMembership: [...(params.accessGroupMembership ?? []), ...(settings.accessGroupMembership ?? [])],
          dmPolicy: params.dmPolicy ?? settings.defaultDmPolicy,
          groupPolicy: params.groupPolicy ?? settings.defaultGroupPolicy ?? "disabled",
          event: {
            ...params.event,
            mayPair: params.event?.mayPair ?? defaults?.mayPair,
            authMode: params.event?.authMode ?? defaults?.authMode,
          },
          // An `undefined` field must not remove a restriction of `settings`.
          policy: {
            ...settings,
            ...omitUndefined(params.policy ?? {}),
          },
        });
      return {
        message: createMethod({ mayPair: true }),
        command: createMethod({ mayPair: false, authMode: "command" }),
        event: createMethod({ mayPair: false }),
      };
    },
  };
}
