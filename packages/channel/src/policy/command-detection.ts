import type { Config } from "@oc/config";
import type { ChannelAdapters } from "../model/channel-adapters.ts";
import { normalizePlatformId } from "../model/ids.ts";

const toWordSet = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const COMMANDS_WITHOUT_ARGUMENTS = toWordSet("help commands tasks whoami id unfocus agents stop restart");
const COMMANDS_WITH_ARGUMENTS =
  toWordSet(`tools skill learn loop status goal diagnostics login openclaw allowlist approve context
  btw side export-session export export-trajectory trajectory tts session subagents acp focus steer tell usage
  activation send reset new name compact think thinking t verbose v trace fast reasoning reason elevated elev exec
  model models queue`);
/** These are commands only if `commands.<name>` is `true`. */
const OPT_IN_COMMANDS = toWordSet("config mcp plugins plugin debug bash");

const STOP_WORDS = toWordSet(`stop esc abort exit interrupt halt stopp anhalten aufhören pare detente deten detén arrete
  arrête 停止 停下来 暂停 やめて 止めて रुको توقف стоп остановись останови остановить прекрати`);
const STOP_PHRASE =
  /^(?:hoer auf|(?:please|openclaw) stop|do not do that|stop (?:please|openclaw|(?:current )?(?:action|run)|(?:the )?agent|doing anything|(?:don['’]?t|do not) do anything))$/;
const MAX_STOP_LENGTH = 200;

export interface CommandOptions {
  /** This bot's username. `/cmd@name` is a command only if `name` matches it. */
  botUsername?: string;
}

export interface ParsedCommand {
  /** Lower-cased. */
  name: string;
  args: string;
  argsOnFirstLine: boolean;
}

/** Parses `/name[@bot][:] args`. Returns `undefined` if `text` is not a command or addresses another bot. */
export function parseCommand(text: string | undefined, options?: CommandOptions): ParsedCommand | undefined {
  const body = text?.trim() ?? "";
  const [head, name, bot] = /^\/([^\s:@]+)(?:@([^\s:]+))?(?:[ \t]*:|(?=\s|$))/.exec(body) ?? [];
  if (
    !head ||
    !name ||
    (bot && normalizePlatformId(bot) !== normalizePlatformId(options?.botUsername).replace(/^@/, ""))
  )
    return undefined;
  const rest = body.slice(head.length);
  return { name: name.toLowerCase(), args: rest.trim(), argsOnFirstLine: /^[^\S\r\n]*\S/.test(rest) };
}

/** Whether the first line of `text` is a known control command, such as `/new` or `/status`. */
export function hasControlCommand(text?: string, cfg?: Config, options?: CommandOptions): boolean {
  const { name = "", argsOnFirstLine } = parseCommand(text, options) ?? {};
  if (OPT_IN_COMMANDS.has(name)) return !cfg || cfg.commands?.[name === "plugin" ? "plugins" : name] === true;
  return COMMANDS_WITH_ARGUMENTS.has(name) || (COMMANDS_WITHOUT_ARGUMENTS.has(name) && !argsOnFirstLine);
}

/** Whether `text` is `/stop`, or consists only of a stop word or phrase. */
export function isStopRequest(text = "", options?: CommandOptions): boolean {
  const command = parseCommand(text, options);
  if (command) return command.name === "stop" && !command.argsOnFirstLine;
  const body = text.trim();
  if (body.length > MAX_STOP_LENGTH) return false;
  const phrase = body
    .normalize()
    .toLowerCase()
    .replace(/[\p{P}\s]+$/u, "")
    .replace(/\s+/g, " ");
  return STOP_WORDS.has(phrase) || STOP_PHRASE.test(phrase);
}

/** Whether `text` is a control command or a stop request. */
export function isControlCommandMessage(text?: string, cfg?: Config, options?: CommandOptions): boolean {
  return hasControlCommand(text, cfg, options) || isStopRequest(text ?? "", options);
}

/** Whether `text` may contain a command, so that the caller must compute the sender's authorization. */
export function shouldComputeCommandAuthorized(text?: string, cfg?: Config, options?: CommandOptions): boolean {
  return isControlCommandMessage(text, cfg, options) || /(?:^|\s)[/!][a-z]/i.test(text ?? "");
}

export interface AuthorizerParams {
  useAccessGroups: boolean;
  authorizers: readonly { configured: boolean; allowed: boolean }[];
  /** Default `allow`. */
  modeWhenAccessGroupsOff?: "allow" | "deny" | "configured";
}

/**
 * With `useAccessGroups`, a configured authorizer must allow the sender. Otherwise `modeWhenAccessGroupsOff` applies.
 */
export function resolveCommandAuthorizedFromAuthorizers(params: AuthorizerParams): boolean {
  const { useAccessGroups, authorizers, modeWhenAccessGroupsOff: mode = "allow" } = params;
  const granted = authorizers.some(({ configured, allowed }) => configured && allowed);
  if (useAccessGroups) return granted;
  return mode === "configured" ? granted || !authorizers.some(({ configured }) => configured) : mode === "allow";
}

/** Returns `false` only if `commands.text` is `false`, the channel has native commands and `source` is not `native`. */
export function areTextCommandsEnabled(cfg: Config, source?: string, channel?: ChannelAdapters): boolean {
  return cfg.commands?.text !== false || source === "native" || !channel?.capabilities?.nativeCommands;
}

/** Returns the text after the `session.resetTriggers` entry with which `text` starts, or `undefined` if there is none. */
export function matchResetTrigger(cfg: Config, text: string): string | undefined {
  const body = text.trim();
  const trigger = cfg.session?.resetTriggers
    ?.map((entry) => entry.trim())
    .find(
      (entry) =>
        entry && body.slice(0, entry.length).toLowerCase() === entry.toLowerCase() && !body[entry.length]?.trim(),
    );
  return trigger && body.slice(trigger.length).trim();
}
