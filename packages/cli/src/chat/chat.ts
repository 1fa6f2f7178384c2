import { createInterface } from "node:readline";
import { getDefaultAgentId } from "@oc/config";
import { raceWithSignal } from "@oc/core";
import type { Host } from "@oc/host";
import { printError } from "../output.ts";
import { createTerminalChannel, writeToTerminal } from "./terminal-channel.ts";

async function warnIfNoModel({ runtime: { config, llm } }: Host): Promise<void> {
  if (await llm.hasModel({ config: config.current(), agentId: getDefaultAgentId(config.current()) })) return;
  console.error(
    `No model is set up, so an offline echo model replies. Set OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY, or agents.defaults.model in ${config.path}`,
  );
}

async function readLines(sendMessage: (text: string) => Promise<void>, stop: AbortController): Promise<void> {
  const interactive = process.stdin.isTTY;
  const lines = createInterface({
    input: process.stdin,
    output: interactive ? process.stdout : undefined,
    signal: stop.signal,
  });
  let isOpen = true;
  lines
    .on("SIGINT", () => stop.abort())
    .on("close", () => {
      isOpen = false;
    });
  if (interactive)
    writeToTerminal("/help lists the commands, and anything else goes to the agent. Ctrl-C or Ctrl-D ends the chat.\n");
  lines.prompt();
  for await (const line of lines) {
    if (stop.signal.aborted) break;
    if (line.trim())
      await raceWithSignal(sendMessage(line.trim()), stop.signal).catch(
        (error: unknown) => stop.signal.aborted || printError(error),
      );
    if (isOpen) lines.prompt();
  }
  if (interactive) writeToTerminal("\n");
}

/**
 * Registers the terminal as a channel. Call the returned function after the host has started: it processes each line of
 * standard input until the input ends or `stop` aborts.
 */
export function openChat(host: Host, stop: AbortController): () => Promise<void> {
  const runtime = host.runtime.forPlugin({ id: "terminal" });
  const { plugin, sendMessage, finishTurns } = createTerminalChannel(runtime, stop.signal);
  host.channels.register(plugin, runtime.logging.getChildLogger());
  return async () => {
    await warnIfNoModel(host);
    await readLines(sendMessage, stop);
    if (!stop.signal.aborted)
      await raceWithSignal(finishTurns(), stop.signal).catch(
        (error: unknown) => stop.signal.aborted || printError(error),
      );
  };
}
