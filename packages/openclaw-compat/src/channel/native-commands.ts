// The slash commands that a channel registers with its platform: the host's own, and those of plugins.
import {
  BUILT_IN_COMMANDS,
  type CommandContext,
  isCommandAuthorized,
  isSenderOwner,
  type MsgContext,
  parseCommand,
} from "@oc/channel";
import type { Config } from "@oc/config";
import { normalizeId } from "@oc/core";
import type { Runtime } from "@oc/runtime";

type CommandArgs = { raw?: string; values?: Record<string, unknown> };
type Spec = { name: string };

// `status` and `model` are omitted: Discord routes them to its own status card and model picker, which are no-ops.
const NATIVE_COMMANDS = BUILT_IN_COMMANDS.filter(({ name }) => name !== "status" && name !== "model").map(
  ({ name, description, syntax }) => ({ name, description, acceptsArgs: syntax !== undefined }),
);

export const PLUGIN_COMMAND_DISPATCH = Symbol("pluginCommandDispatch");

export const listNativeCommandSpecsForConfig = (): Spec[] => structuredClone(NATIVE_COMMANDS);

export const listChatCommands = () =>
  NATIVE_COMMANDS.map(({ name, ...command }) => ({
    ...command,
    key: name,
    nativeName: name,
    textAliases: [`/${name}`],
    scope: "both",
  }));

export { listChatCommands as listChatCommandsForConfig };

export const findCommandByNativeName = (name: string) =>
  listChatCommands().find(({ key }) => key === normalizeId(name));

export function mergeNativeCommandSpecs({
  primary,
  secondary,
  onCollision,
}: Record<"primary" | "secondary", Spec[]> & { onCollision?(name: string): void }): Spec[] {
  const specsByName = Map.groupBy([...primary, ...secondary], ({ name }) => normalizeId(name));
  for (const [name, specs] of specsByName) if (specs.length > 1) onCollision?.(name);
  return [...specsByName.values()].flatMap((specs) => specs.slice(0, 1));
}

/** The host's commands take their arguments as one text. */
export const parseCommandArgs = (_command: unknown, text?: string): CommandArgs | undefined =>
  text?.trim() ? { raw: text.trim() } : undefined;
export const serializeCommandArgs = (_command: unknown, args?: CommandArgs): string | undefined =>
  args?.raw?.trim() ||
  Object.values(args?.values ?? {})
    .join(" ")
    .trim() ||
  undefined;
export const buildCommandTextFromArgs = (command: { key: string; nativeName?: string }, args?: CommandArgs): string =>
  `/${command.nativeName ?? command.key} ${serializeCommandArgs(command, args) ?? ""}`.trim();

export function normalizeCommandBody(text: string, options?: { botUsername?: string }): string {
  const command = parseCommand(text, options);
  return command ? `/${command.name} ${command.args}`.trim() : text.trim();
}

type NativeSetting = boolean | "auto" | undefined;

export const coerceNativeSetting = (value: unknown): NativeSetting =>
  typeof value === "boolean" || value === "auto" ? value : undefined;

/** With `auto`, commands are registered only on Discord and Telegram, where that needs no change to the app's settings. */
export function resolveNativeCommandsEnabled(params: {
  providerId: string;
  providerSetting?: NativeSetting;
  globalSetting?: NativeSetting;
  autoDefault?: boolean;
}): boolean {
  const setting = params.providerSetting ?? params.globalSetting;
  return typeof setting === "boolean"
    ? setting
    : (params.autoDefault ?? ["discord", "telegram"].includes(params.providerId));
}

export { resolveNativeCommandsEnabled as resolveNativeSkillsEnabled };

export function resolveCommandAuthorization({
  ctx,
  cfg,
  commandAuthorized,
}: {
  ctx: MsgContext;
  cfg: Config;
  commandAuthorized: boolean;
}) {
  return {
    providerId: ctx.Provider,
    senderId: ctx.SenderId,
    from: ctx.From,
    to: ctx.To,
    ownerList: (cfg.commands?.ownerAllowFrom ?? []).map(String),
    senderIsOwner: isSenderOwner(ctx, cfg) === true,
    isAuthorizedSender: isCommandAuthorized({ ...ctx, CommandAuthorized: commandAuthorized }, cfg),
  };
}

export function createPluginCommandRuntime({ commands }: Runtime["channels"]): object {
  return {
    retainNativeCatalog(): void {},
    listNativeCandidates: () =>
      commands.list().map(({ name, description, acceptsArgs = false, requireAuth = true }) => ({
        name,
        description,
        acceptsArgs,
        requireAuth,
        prepareDispatch(args = "") {
          if (args.trim() && !acceptsArgs) return { kind: "non-plugin" };
          async function execute(context: CommandContext) {
            const ctx = {
              Provider: context.channel,
              SenderId: context.senderId,
              CommandAuthorized: context.isAuthorizedSender,
            };
            const isAuthorizedSender = isCommandAuthorized(ctx, context.config);
            return (await commands.run({ ...context, isAuthorizedSender, commandBody: `/${name} ${args}` })) ?? {};
          }
          return { kind: "plugin", execute };
        },
      })),
  };
}
