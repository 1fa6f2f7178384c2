// Reads the `tools` and `toolsBySender` of a group or a direct chat from its channel's section.
import { assertResolved, type Config, ConfigError, findShapeError, type ToolScope, toolScope } from "@oc/config";
import { getOwnProperty, isRecord, normalizeAccountId } from "@oc/core";
import type { ToolRule } from "./layer.ts";
import type { Conversation, Sender } from "./origin.ts";
import { selectSenderRules } from "./sender-rules.ts";

/** The keys under which channels list their groups, and those under which they list guilds or teams of groups. */
const GROUP_MAPS = ["groups", "rooms", "channels"];
const SPACE_MAPS = ["guilds", "teams"];

interface Section {
  path: string;
  values: Record<string, unknown>;
}

function getSection(parent: Section | undefined, key: string): Section | undefined {
  const values = getOwnProperty(parent?.values, key);
  if (parent && isRecord(values)) return { path: `${parent.path}.${key}`, values };
  assertResolved(parent?.values, [key]);
  return undefined;
}

function listSections(parent: Section | undefined): Section[] {
  return Object.keys(parent?.values ?? {}).flatMap((key) => getSection(parent, key) ?? []);
}

/** Returns the section of the first of `keys` that is set. An exact key precedes one that differs in case. */
function findSection(parent: Section | undefined, keys: readonly string[]): Section | undefined {
  if (!parent) return undefined;
  const findIgnoringCase = (key: string): string =>
    Object.keys(parent.values).find((other) => other.toLowerCase() === key.toLowerCase()) ?? key;
  return keys
    .values()
    .map((key) => getSection(parent, key) ?? getSection(parent, findIgnoringCase(key)))
    .find(Boolean);
}

/** Returns the rules of the first of `sections` that has a matching `toolsBySender` entry or `tools`. */
function selectRules(sections: (Section | undefined)[], sender: Sender | undefined): ToolRule[] {
  return sections.reduceRight<ToolRule[]>((fallback, section) => {
    if (!section) return fallback;
    const { path, values } = section;
    assertResolved(values, "tools", "toolsBySender");
    const validationError = findShapeError(toolScope, values);
    if (validationError) throw new ConfigError("CONFIG_INVALID", `The config is invalid: ${path}.${validationError}`);
    const { tools, toolsBySender } = values as ToolScope;
    const sectionRules = tools ? [{ source: `${path}.tools`, lists: tools }] : fallback;
    return selectSenderRules([{ source: `${path}.toolsBySender`, entries: toolsBySender }], sender, sectionRules);
  }, []);
}

function selectAccountRules(
  getMap: (key: string) => Section | undefined,
  { isDirect, ids, spaceId }: Conversation,
  sender: Sender | undefined,
): ToolRule[] {
  if (isDirect) return selectRules([findSection(getMap("direct"), [...ids, "*"])], sender);
  const selectGroupRules = (groups: Section | undefined, space?: Section): ToolRule[] =>
    selectRules([findSection(groups, ids), getSection(groups, "*"), space], sender);
  const spaces = SPACE_MAPS.map(getMap).flatMap((map) => {
    // A guild may be listed under a name that only its plugin can match, so an unidentified one gets the rules of all.
    return (spaceId && findSection(map, [spaceId])) || listSections(map);
  });
  return [
    ...GROUP_MAPS.flatMap((key) => selectGroupRules(getMap(key))),
    ...spaces.flatMap((space) => selectGroupRules(getSection(space, "channels"), space)),
  ];
}

/** Returns the rules for `sender` in `conversation`. Throws `CONFIG_INVALID` or `CONFIG_UNRESOLVED` if one is unusable. */
export function selectConversationRules(
  config: Config,
  conversation: Conversation,
  sender: Sender | undefined,
): ToolRule[] {
  const channel = findSection({ path: "channels", values: config.channels ?? {} }, [conversation.channel]);
  if (!channel) return [];
  const accounts = getSection(channel, "accounts");
  const { accountId, isDirect } = conversation;
  const candidates =
    accountId === undefined
      ? [undefined, ...listSections(accounts)]
      : [findSection(accounts, [accountId, normalizeAccountId(accountId)])];
  return candidates.flatMap((account) => {
    function getMap(key: string): Section | undefined {
      const override = getSection(account, key);
      return override && (isDirect || Object.keys(override.values).length > 0) ? override : getSection(channel, key);
    }
    return selectAccountRules(getMap, conversation, sender);
  });
}
