import type { Message } from "@oc/core";
import { copyMessages } from "../messages/content-blocks.ts";
import { BYTES_PER_TOKEN } from "../messages/token-budget.ts";
import type { RunSession } from "../settings/run-session.ts";
import type { InvokeEngine } from "./engine-invoker.ts";

interface CompletedTurn {
  session: RunSession;
  signal: AbortSignal;
  history: readonly Message[];
  messages: readonly Message[];
  budgetBytes: number;
  isHeartbeat: boolean;
}

/** Passes a completed turn to the context engine. Await it, so that the engine is up to date for the next turn. */
export async function ingestTurn(invokeEngine: InvokeEngine, turn: CompletedTurn): Promise<void> {
  const { history, messages, budgetBytes, isHeartbeat } = turn;
  await invokeEngine(turn, async ({ engine }, session) => {
    if (engine.afterTurn) {
      await engine.afterTurn({
        ...session,
        tokenBudget: Math.floor(budgetBytes / BYTES_PER_TOKEN),
        isHeartbeat,
        messages: [...copyMessages(history), ...messages],
        prePromptMessageCount: history.length,
      });
    } else if (engine.ingestBatch) {
      await engine.ingestBatch({ ...session, messages: [...messages] });
    } else {
      for (const message of messages) await engine.ingest?.({ ...session, message });
    }
  });
}
