import type { Config } from "@oc/config";
import {
  type Clock,
  getErrorMessage,
  type Logger,
  type MaybePromise,
  normalizeId,
  type Registration,
  Registry,
  withTimeout,
} from "@oc/core";
import { ChannelError } from "../errors.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import { type CommandOptions, parseCommand } from "../policy/command-detection.ts";

const NAME_PATTERN = /^[a-z][a-z0-9_-]*$/;
const RESERVED_NAMES = new Set(["help", "status", "new", "reset", "stop", "compact", "model", "config"]);
const HANDLER_TIMEOUT_MS = 120_000;

/** The argument of a command's `handler`. */
export interface CommandContext {
  /** The text after the command's name. `undefined` if it is empty. */
  args?: string;
  commandBody: string;
  channel: string;
  senderId?: string;
  isAuthorizedSender: boolean;
  config: Config;
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  from?: string;
  to?: string;
  accountId?: string;
}

/** A slash command that is handled without the model: the argument of `api.registerCommand`. */
export interface Command {
  /** A letter followed by letters, digits, `_` or `-`. Case is ignored. */
  name: string;
  /** The text that `/help` lists. */
  description: string;
  /** Default `false`: a message with arguments then does not match the command. */
  acceptsArgs?: boolean;
  /** Whether an unauthorized sender's call is ignored. Default `true`. */
  requireAuth?: boolean;
  /** Returns the reply. An empty object sends nothing. The command fails after 2 minutes. */
  handler(context: CommandContext): MaybePromise<ReplyPayload>;
}

/** The slash commands that plugins have registered. */
export interface Commands {
  /** Throws `CHANNEL_REGISTRATION_INVALID` for a missing handler, or an invalid, reserved or duplicate name. */
  register(command: Command): Registration;
  list(): Command[];
  /**
   * Runs the command that `commandBody` names. Resolves to its reply, to `{}` if the sender is not authorized, or to
   * `undefined` if no command matches. Rejects with `CHANNEL_COMMAND_FAILED` if the handler fails or times out.
   */
  run(context: Omit<CommandContext, "args">, options?: CommandOptions): Promise<ReplyPayload | undefined>;
}

const createNameConflictError = (name: string): ChannelError =>
  new ChannelError("CHANNEL_REGISTRATION_INVALID", `The command name /${name} is taken: it is reserved or registered`);

export function createCommands({ clock, logger }: { clock: Clock; logger: Logger }): Commands {
  const commands = new Registry<Command>(createNameConflictError);

  return {
    register(command) {
      const name = normalizeId(String(command?.name));
      if (!NAME_PATTERN.test(name) || typeof command.handler !== "function") {
        const message = `The command "${name}" requires a handler function, and a name of letters, digits, _ and -`;
        throw new ChannelError("CHANNEL_REGISTRATION_INVALID", message);
      }
      if (RESERVED_NAMES.has(name)) throw createNameConflictError(name);
      return commands.register(name, { ...command, name });
    },

    list: () => commands.list(),

    async run(context, options) {
      const { name = "", args = "" } = parseCommand(context.commandBody, options) ?? {};
      const command = commands.get(name);
      if (!command || (args && !command.acceptsArgs)) return undefined;
      if (command.requireAuth !== false && !context.isAuthorizedSender) return {};
      try {
        const handling = command.handler({ ...context, args: args || undefined });
        const createTimeoutError = () => new Error(`its handler did not return within ${HANDLER_TIMEOUT_MS} ms`);
        const reply =
          (await withTimeout(clock, HANDLER_TIMEOUT_MS, handling, createTimeoutError, { background: true })) ?? {};
        if (typeof reply === "object") return reply;
        throw new TypeError('its handler must return an object such as { text: "Done." }');
      } catch (cause) {
        logger.warn(`The command /${command.name} failed: ${getErrorMessage(cause)}`, { error: cause });
        throw new ChannelError("CHANNEL_COMMAND_FAILED", `/${command.name} failed: ${getErrorMessage(cause)}`, {
          cause,
        });
      }
    },
  };
}
