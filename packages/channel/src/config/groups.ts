import { getOwnProperty } from "@oc/core";
import { stringifyId } from "../model/ids.ts";
import {
  type AccountRef,
  countKeys,
  findKey,
  type GroupSettings,
  getConfiguredGroups,
  readSetting,
} from "./sections.ts";

export interface GroupParams extends AccountRef {
  groupId?: string | null;
  /** Whether `groupId` matches a key of `groups` that differs in case. Default `false`. */
  groupIdCaseInsensitive?: boolean;
  /** Whether the channel filters by sender. If so, an `allowlist` policy without `groups` allows every group. */
  hasGroupAllowFrom?: boolean;
}

export interface GroupPolicy {
  allowlistEnabled: boolean;
  allowed: boolean;
  groupConfig?: GroupSettings;
  /** The settings of the `"*"` entry. */
  defaultConfig?: GroupSettings;
}

export interface RequireMentionParams extends GroupParams {
  requireMentionOverride?: boolean;
  /** Default `after-config`. */
  overrideOrder?: "before-config" | "after-config";
  /** Whether a group with its own entry requires no mention unless configured. Default `false`. */
  configuredGroupDefaultsToNoMention?: boolean;
}

/** Returns whether `groupPolicy` and `groups` allow `groupId`, with that group's settings. */
export function resolveGroupPolicy(params: GroupParams): GroupPolicy {
  const groups = getConfiguredGroups(params);
  const policy = readSetting(params, ({ groupPolicy }) => groupPolicy) ?? "open";
  const id = stringifyId(params.groupId);
  const groupConfig = id
    ? getOwnProperty(groups, (params.groupIdCaseInsensitive && findKey(groups, id)) || id)
    : undefined;
  const defaultConfig = getOwnProperty(groups, "*");

  const allowlistEnabled = policy === "allowlist" || countKeys(groups) > 0;
  const listed = groupConfig !== undefined || defaultConfig !== undefined;
  const filtersBySender = countKeys(groups) === 0 && params.hasGroupAllowFrom === true;
  // An unknown `groupPolicy` fails closed.
  const allowed = (policy === "open" || policy === "allowlist") && (!allowlistEnabled || listed || filtersBySender);
  return { allowlistEnabled, allowed, groupConfig, defaultConfig };
}

/** Whether the bot replies in this group only when it is mentioned. Default `true`. */
export function resolveRequireMention(params: RequireMentionParams): boolean {
  const { groupConfig, defaultConfig } = resolveGroupPolicy(params);
  const candidates = [
    params.overrideOrder === "before-config" ? params.requireMentionOverride : undefined,
    groupConfig?.requireMention,
    defaultConfig?.requireMention,
    params.requireMentionOverride,
  ];
  const defaultsToNoMention = params.configuredGroupDefaultsToNoMention && groupConfig !== undefined;
  return candidates.find((candidate) => typeof candidate === "boolean") ?? !defaultsToNoMention;
}
