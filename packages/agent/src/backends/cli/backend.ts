import { mkdir } from "node:fs/promises";
import {
  type Env,
  getErrorMessage,
  getOwnProperty,
  isSecretName,
  KeyedQueue,
  raceWithSignal,
  redactSecrets,
  separateReasoning,
  trimToUndefined,
} from "@oc/core";
import type { Sessions } from "@oc/session-store";
import type { CommandResult, System } from "@oc/system";
import { AgentError } from "../../errors.ts";
import type { CliBackend } from "../plugin-types.ts";
import { getPromptText } from "../prompt-text.ts";
import type { AttemptContext, AttemptOutcome, AttemptScope, Backend } from "../types.ts";
import { buildCommand, type CliCommand } from "./command.ts";
import { parseOutput } from "./output.ts";

const MAX_DETAIL_LENGTH = 1000;

/** A session entry's `cliSessionBindings`: the executable's own session id, by backend id. */
type SessionBindings = Record<string, { sessionId?: string }> | undefined;

export interface CliBackendDeps {
  system: Pick<System, "runCommandWithTimeout">;
  sessions: Pick<Sessions, "patchSessionEntry">;
  env: Env;
}

/** Returns the function that adapts a `CliBackend` to `Backend`. An attempt is one process, which keeps the history. */
export function createCliBackendAdapter({
  system,
  sessions,
  env,
}: CliBackendDeps): (definition: CliBackend) => Backend {
  /** Runs one process at a time per backend id, unless `serialize` is `false`. */
  const processQueue = new KeyedQueue();

  function createCliError({ id, config }: CliBackend, detail: string): AgentError {
    const secrets = Object.entries({ ...env, ...config.env }).flatMap(([name, value]) =>
      isSecretName(name) ? value : [],
    );
    const redacted = redactSecrets(detail, secrets).slice(-MAX_DETAIL_LENGTH);
    return new AgentError("AGENT_CLI_FAILED", `The CLI backend "${id}" failed: ${redacted}`);
  }

  async function runProcess(
    { id, config }: CliBackend,
    { argv, input }: CliCommand,
    { session, signal }: AttemptScope,
  ): Promise<CommandResult> {
    const envOverrides = {
      ...Object.fromEntries(config.clearEnv?.map((name) => [name, undefined]) ?? []),
      ...config.env,
    };
    const startProcess = (): Promise<CommandResult> => {
      signal.throwIfAborted();
      return system.runCommandWithTimeout(argv, { cwd: session.workspaceDir, input, env: envOverrides, signal });
    };
    await mkdir(session.workspaceDir, { recursive: true });
    return raceWithSignal(config.serialize === false ? startProcess() : processQueue.run(id, startProcess), signal);
  }

  async function runAttempt(definition: CliBackend, attempt: AttemptContext): Promise<AttemptOutcome> {
    const { id, config } = definition;
    const { turn, candidate, input } = attempt;
    const { session, entry } = turn;
    const isCurrentSession = entry.sessionId === session.sessionId;
    const bindings = isCurrentSession ? (entry.cliSessionBindings as SessionBindings) : undefined;
    const storedSessionId = trimToUndefined(getOwnProperty(bindings, id)?.sessionId);
    const command = buildCommand(config, {
      prompt: getPromptText(attempt),
      systemPrompt: input.systemPrompt,
      model: candidate.model,
      storedSessionId,
    });

    const { code, signal, stdout, stderr } = await runProcess(definition, command, turn).catch((error: unknown) => {
      throw createCliError(definition, getErrorMessage(error));
    });
    const output = parseOutput(stdout, command.output, config.sessionIdFields);
    const { text, usage, error, sessionId = command.sessionId } = output;
    if (code !== 0)
      throw createCliError(definition, `${error ?? trimToUndefined(stderr) ?? text} (exit ${code ?? signal})`);
    if (error || !separateReasoning(text).text)
      throw createCliError(definition, error ?? "the process printed no reply");

    if (isCurrentSession && sessionId && sessionId !== storedSessionId && config.sessionMode !== "none") {
      await sessions.patchSessionEntry({
        ...session,
        update: (current) => ({
          cliSessionBindings: { ...(current.cliSessionBindings as SessionBindings), [id]: { sessionId } },
        }),
      });
    }
    return { reply: await turn.transcript.addTextReply({ text, usage, source: id, candidate }) };
  }

  return (definition) => ({
    id: definition.id,
    hasNativeTools: definition.nativeToolMode !== "none",
    runAttempt: (attempt) => runAttempt(definition, attempt),
  });
}
