import { getOwnProperty } from "@oc/core";
import type { CliConfig } from "../plugin-types.ts";

/** Linux limits one argument to 128 KiB, and a UTF-16 code unit can take 3 bytes. */
const MAX_ARG_CHARS = 30_000;

interface CliRequest {
  prompt: string;
  systemPrompt: string;
  model: string;
  /** The executable's own session id, from a previous turn. */
  storedSessionId?: string;
}

export interface CliCommand {
  argv: string[];
  input?: string;
  output: CliConfig["output"];
  /** The session id that is passed to the executable. */
  sessionId?: string;
}

/** Adds a leading space, so that user text such as `--flag` is not parsed as an option. */
const escapeArgument = (text: string): string => (text.startsWith("-") ? ` ${text}` : text);

/** Builds the command line and standard input for one turn of a CLI backend. */
export function buildCommand(
  config: CliConfig,
  { prompt, systemPrompt, model, storedSessionId }: CliRequest,
): CliCommand {
  const { sessionMode = "always", systemPromptWhen = "first", modelArg, systemPromptArg, sessionArgs = [] } = config;
  const resumeId = sessionMode === "none" ? undefined : storedSessionId;
  const resumeArgs = resumeId && config.resumeArgs?.length ? config.resumeArgs : undefined;
  const sessionId = resumeId ?? (sessionMode === "always" && sessionArgs.length > 0 ? crypto.randomUUID() : undefined);
  const fitsArgument = prompt.length <= (config.maxPromptArgChars ?? MAX_ARG_CHARS) && !prompt.includes("\0");
  const isPromptArgument = config.input !== "stdin" && fitsArgument;
  const hasSystemPrompt = systemPromptWhen === "always" || (systemPromptWhen === "first" && !resumeId);

  const values: Record<string, string> = {
    sessionId: sessionId ?? "",
    prompt: isPromptArgument ? escapeArgument(prompt) : "",
  };
  const fillPlaceholders = (arg: string): string =>
    arg.replace(/\{(sessionId|prompt)\}/g, (_, name: string) => values[name] ?? "");
  const baseArgs = resumeArgs ?? config.args ?? [];
  const argv = [
    config.command,
    ...baseArgs.map(fillPlaceholders),
    ...(modelArg ? [modelArg, getOwnProperty(config.modelAliases, model) ?? model] : []),
    ...(systemPromptArg && hasSystemPrompt ? [systemPromptArg, escapeArgument(systemPrompt)] : []),
    ...(sessionId && !resumeArgs ? sessionArgs.map(fillPlaceholders) : []),
    ...(isPromptArgument && !baseArgs.some((arg) => arg.includes("{prompt}")) ? [escapeArgument(prompt)] : []),
  ];
  const output = (resumeArgs && config.resumeOutput) ?? config.output;
  return { argv, input: isPromptArgument ? undefined : prompt, output, sessionId };
}
