import type { Message } from "@oc/core";
import type { Lock } from "@oc/lease";
import type { AppendOptions, AppendResult, Transcripts, TurnOptions } from "@oc/transcript-runtime";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { AgentHookContext } from "../hooks/types.ts";
import type { RunSession } from "../settings/run-session.ts";

const BLOCKED_CONTENT = [{ type: "text", text: "[A plugin kept this message out of the transcript.]" }];

export interface TranscriptWriterDeps {
  transcripts: Pick<
    Transcripts,
    "appendSessionTranscriptMessageByIdentity" | "publishSessionTranscriptUpdateByIdentity"
  >;
  hooks: Pick<HookBus, "run">;
}

/** Appends to one transcript under the turn lease, so a host that has lost the lease cannot write. */
export interface TranscriptWriter {
  /** Appends `options.message` unchanged, and publishes the update. */
  append(options: AppendOptions & TurnOptions): Promise<AppendResult | undefined>;
  /** Returns the message that is stored with `idempotencyKey`. It writes nothing. */
  findByKey(idempotencyKey: string | undefined): Promise<AppendResult | undefined>;
  /** Returns the copy of `message` to store. Hooks cannot remove it or change its role or ids: resuming relies on them. */
  applyWriteHooks<Input extends Message>(message: Input): Promise<Input>;
}

export function createTranscriptWriter(
  { transcripts, hooks }: TranscriptWriterDeps,
  { session, lease, hookContext }: { session: RunSession; lease: Lock; hookContext: AgentHookContext },
): TranscriptWriter {
  async function append(options: AppendOptions & TurnOptions): Promise<AppendResult | undefined> {
    const params = { ...session, ...options, cwd: session.workspaceDir, lease };
    const result = await transcripts.appendSessionTranscriptMessageByIdentity(params);
    if (result?.appended) {
      const update = { message: result.message, messageId: result.messageId };
      await transcripts.publishSessionTranscriptUpdateByIdentity({ ...session, update });
    }
    return result;
  }

  async function applyWriteHooks<Input extends Message>(original: Input): Promise<Input> {
    const { role, idempotencyKey } = original;
    const input: Message = original;
    const call =
      input.role === "toolResult"
        ? { toolName: input.toolName, toolCallId: input.toolCallId, message: input }
        : undefined;
    const persisted = call && (await hooks.run("tool_result_persist", call, hookContext));
    const event = { message: persisted?.message ?? original, agentId: session.agentId, sessionKey: session.sessionKey };
    const { block, message = event.message } = (await hooks.run("before_message_write", event, hookContext)) ?? {};
    const replacement = block ? { content: BLOCKED_CONTENT, timestamp: original.timestamp } : message;
    return replacement === original ? original : ({ ...replacement, role, idempotencyKey, ...call } as Input);
  }

  return {
    append,
    applyWriteHooks,
    findByKey: (idempotencyKey) =>
      append({ message: { idempotencyKey }, prepareMessageAfterIdempotencyCheck: () => undefined }),
  };
}
