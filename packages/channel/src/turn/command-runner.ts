import type { Agent, CompactionResult } from "@oc/agent";
import { errorCode, getErrorMessage, getOwnProperty, type MaybePromise, raceWithSignal } from "@oc/core";
import type { SessionEntry, Sessions } from "@oc/session-store";
import { BUILT_IN_COMMANDS } from "../commands/built-in-commands.ts";
import { runModelCommand, runThinkCommand, runVerboseCommand } from "../commands/session-settings.ts";
import { runStatusCommand, runWhoamiCommand } from "../commands/status.ts";
import type { CommandCall, CommandResult } from "../commands/types.ts";
import { runUsageCommand } from "../commands/usage.ts";
import { ChannelError } from "../errors.ts";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import type { InboundMessage } from "../model/inbound-message.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import { buildHookContext } from "../model/turn-target.ts";
import {
  areTextCommandsEnabled,
  hasControlCommand,
  isStopRequest,
  matchResetTrigger,
  parseCommand,
} from "../policy/command-detection.ts";
import type { Commands } from "../registry/commands.ts";
import { isApprover, NOT_AN_APPROVER_REPLY, runApproveCommand } from "./approve-command.ts";
import type { SessionQueue } from "./session-queue.ts";
import { resolveSkillCommand } from "./skill-command.ts";
import { isTransientStorageError } from "./turn-failures.ts";

const formatHelpLine = ({ name, syntax, description }: (typeof BUILT_IN_COMMANDS)[number]): string =>
  `/${name}${syntax ? ` ${syntax}` : ""}  ${description}`;

const SESSION_COMMANDS: Record<string, (call: CommandCall) => MaybePromise<CommandResult>> = {
  status: runStatusCommand,
  model: runModelCommand,
  think: runThinkCommand,
  thinking: runThinkCommand,
  t: runThinkCommand,
  verbose: runVerboseCommand,
  v: runVerboseCommand,
  usage: runUsageCommand,
  whoami: runWhoamiCommand,
  id: runWhoamiCommand,
};

export interface CommandRunnerDeps {
  sessions: Pick<Sessions, "get" | "ensureSessionEntry" | "patchSessionEntry">;
  agent: CommandCall["agent"] &
    Pick<Agent, "abort" | "approvals" | "compactSession" | "hooks" | "resetSession" | "skills">;
  channels: ChannelLookup;
  commands: Commands;
  sessionQueue: SessionQueue;
}

/** Runs the built-in and plugin commands that a message contains. */
export interface CommandRunner {
  /** If `message` is an authorized stop request, aborts the session's running turn and returns the confirmation. */
  handleStopRequest(message: InboundMessage): ReplyPayload | undefined;
  /** If `message` is `/approve`, applies it and resolves to the reply. An unauthorized sender gets none. */
  handleApproval(message: InboundMessage): Promise<ReplyPayload | undefined> | undefined;
  /** If `message` is an authorized `/status` and a turn is running, returns the function that builds its reply. */
  handleStatusDuringRun(message: InboundMessage): (() => Promise<ReplyPayload>) | undefined;
  /** Whether `message` is a control command from a sender who may not run it. */
  isUnauthorized(message: InboundMessage): boolean;
  run(
    message: InboundMessage,
    options: { entry?: SessionEntry; skillFilter?: readonly string[]; signal: AbortSignal },
  ): Promise<CommandResult>;
}

/** The reason of a failure is logged. It may contain a provider's error, which a chat must not receive. */
function toCompactionReply({ ok, compacted }: CompactionResult): ReplyPayload {
  if (compacted) return { text: "Compacted the conversation." };
  return ok
    ? { text: "There is nothing to compact yet." }
    : { text: "Compaction failed. The conversation is unchanged.", isError: true };
}

/** A retry of the message helps only after a storage error. Any other, such as an unresolved model, fails the command. */
function throwCommandError(name: string, cause: unknown): never {
  if (isTransientStorageError(cause) || errorCode(cause)?.startsWith("SESSION_")) throw cause;
  throw new ChannelError("CHANNEL_COMMAND_FAILED", `/${name} failed: ${getErrorMessage(cause)}`, { cause });
}

export function createCommandRunner({
  agent,
  sessions,
  channels,
  commands,
  sessionQueue,
}: CommandRunnerDeps): CommandRunner {
  function canContainCommand({ config, target, command, isRoomEvent }: InboundMessage): boolean {
    return !isRoomEvent && areTextCommandsEnabled(config, command.source, channels.find(target.channel));
  }

  function isUnauthorized(message: InboundMessage): boolean {
    const { config, command } = message;
    return !command.isAuthorized && hasControlCommand(command.text, config, command) && canContainCommand(message);
  }

  function runPluginCommand({ config, target, sender, command }: InboundMessage, sessionId: string | undefined) {
    const { agentId, sessionKey, channel = "", accountId, to } = target;
    const context = { commandBody: command.text, config, agentId, sessionKey, sessionId, channel, accountId, to };
    const senderFields = { senderId: sender.id, from: sender.address, isAuthorizedSender: command.isAuthorized };
    return commands.run({ ...context, ...senderFields }, command);
  }

  async function patchEntry({ target: { agentId, sessionKey } }: InboundMessage, patch: Partial<SessionEntry>) {
    await sessions.ensureSessionEntry({ agentId, sessionKey });
    return sessions.patchSessionEntry({ agentId, sessionKey, update: () => patch });
  }

  async function resetSession({ target }: InboundMessage, reason: string, prompt: string): Promise<CommandResult> {
    await agent.resetSession({ agentId: target.agentId, sessionKey: target.sessionKey, reason });
    return prompt ? { prompt } : { payloads: [{ text: "Started a fresh session." }] };
  }

  return {
    isUnauthorized,

    handleStatusDuringRun(message) {
      const {
        command,
        target: { agentId, sessionKey },
      } = message;
      const isStatus = command.isAuthorized && parseCommand(command.text, command)?.name === "status";
      if (!isStatus || !canContainCommand(message) || agent.listActiveRuns({ agentId, sessionKey }).length === 0)
        return undefined;
      return async () => {
        const { payloads } = await runStatusCommand({
          agent,
          message,
          entry: await sessions.get({ agentId, sessionKey }),
        });
        return { ...payloads[0] };
      };
    },

    handleStopRequest({ target, sender, command, isRoomEvent }) {
      if (!command.isAuthorized || isRoomEvent || !isStopRequest(command.text, command)) return undefined;
      const abortedTurn = sessionQueue.abortRunning(target);
      const abortedRuns = agent.abort({ agentId: target.agentId, sessionKey: target.sessionKey });
      const event = { senderId: sender.id, commandSource: target.channel };
      void agent.hooks.run("command_stop", event, buildHookContext(target));
      return { text: abortedTurn || abortedRuns.length > 0 ? "Stopped." : "Nothing is running." };
    },

    handleApproval(message) {
      const { target, sender, command } = message;
      const parsed = parseCommand(command.text, command);
      if (parsed?.name !== "approve" || !canContainCommand(message)) return undefined;
      // A plugin's own `/approve` receives every call that has no approval id.
      if (!parsed.args.includes("plugin:") && commands.list().some(({ name }) => name === "approve")) return undefined;
      if (!command.isAuthorized) return Promise.resolve(undefined);
      if (!isApprover(channels, message)) return Promise.resolve(NOT_AN_APPROVER_REPLY);
      return runApproveCommand(agent.approvals, parsed.args, [target.channel, sender.id].filter(Boolean).join(":"));
    },

    async run(message, { entry, skillFilter, signal }) {
      const { config, target, command, agentText } = message;
      if (!canContainCommand(message)) return { prompt: agentText };
      const textAfterTrigger = command.isAuthorized ? matchResetTrigger(config, command.text) : undefined;
      const parsed = parseCommand(command.text, command);
      if (textAfterTrigger !== undefined)
        return resetSession(message, parsed?.name === "new" ? "new" : "reset", textAfterTrigger);
      if (!parsed) return { prompt: agentText };

      const pluginReply = await raceWithSignal(runPluginCommand(message, entry?.sessionId), signal);
      if (pluginReply) return { payloads: Object.keys(pluginReply).length > 0 ? [pluginReply] : undefined };
      if (isUnauthorized(message)) return { payloads: undefined };

      // `/whoami` with arguments is no control command, so the sender's authorization has not been checked.
      const runSessionCommand =
        hasControlCommand(command.text, config, command) && getOwnProperty(SESSION_COMMANDS, parsed.name);
      if (runSessionCommand) {
        const call: CommandCall = {
          agent,
          message,
          entry,
          args: parsed.args,
          patchEntry: (patch) => patchEntry(message, patch),
        };
        return Promise.try(runSessionCommand, call).catch((error: unknown) => throwCommandError(parsed.name, error));
      }
      if ((parsed.name === "help" || parsed.name === "commands") && !parsed.argsOnFirstLine) {
        return { payloads: [{ text: [...commands.list(), ...BUILT_IN_COMMANDS].map(formatHelpLine).join("\n") }] };
      }
      if (parsed.name === "compact") {
        const { agentId, sessionKey } = target;
        const params = { agentId, sessionKey, instructions: parsed.args, abortSignal: signal };
        return { payloads: [toCompactionReply(await agent.compactSession(params))] };
      }
      const skillResult = await resolveSkillCommand(agent.skills, message, parsed, skillFilter);
      if (skillResult) return skillResult;
      if (parsed.name !== "new" && parsed.name !== "reset") return { prompt: agentText };
      return resetSession(message, parsed.name, parsed.args);
    },
  };
}
