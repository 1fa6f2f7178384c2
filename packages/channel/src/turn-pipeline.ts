import { type CommandRunnerDeps, createCommandRunner } from "./turn/command-runner.ts";
import { createMessageProcessor, type MessageProcessorDeps, type ProcessMessage } from "./turn/process-message.ts";
import { createReplyGenerator, type ReplyGenerator, type ReplyGeneratorDeps } from "./turn/reply-generator.ts";

type TurnPipelineDeps = CommandRunnerDeps &
  Omit<ReplyGeneratorDeps, "commandRunner"> &
  Omit<MessageProcessorDeps, "commandRunner" | "generateWithAgent">;

export interface TurnPipeline extends ReplyGenerator {
  processMessage: ProcessMessage;
}

/** Wires the steps from an inbound message to its reply. This module is loaded for the first message. */
export function createTurnPipeline(deps: TurnPipelineDeps): TurnPipeline {
  const commandRunner = createCommandRunner(deps);
  const generator = createReplyGenerator({ ...deps, commandRunner });
  return { ...generator, processMessage: createMessageProcessor({ ...deps, ...generator, commandRunner }) };
}
