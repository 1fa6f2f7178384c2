/** Describes the run for which a memory plugin builds its lines of the system prompt. */
export interface MemoryPromptParams {
  /** The names of the tools that the model is offered. */
  availableTools: Set<string>;
  /** The config's `memory.citations`. */
  citationsMode?: "auto" | "on" | "off";
  agentId?: string;
  agentSessionKey?: string;
  sandboxed?: boolean;
}

/** Returns lines for the system prompt. If it throws, the error is logged and its lines are omitted. */
export type MemoryPromptBuilder = (params: MemoryPromptParams) => readonly string[];

/** The asynchronous form of `MemoryPromptBuilder`. A turn waits for it for at most 15 seconds. */
export type MemoryPromptPreparation = (params: MemoryPromptParams) => Promise<readonly string[]>;

/** The argument of `api.registerMemoryCapability`. The host uses only `promptBuilder`. */
export interface MemoryCapability {
  promptBuilder?: MemoryPromptBuilder;
  flushPlanResolver?: unknown;
  runtime?: unknown;
  publicArtifacts?: unknown;
}
