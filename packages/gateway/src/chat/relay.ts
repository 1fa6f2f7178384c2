import type { AcceptedRun, AgentEvent, RunOutcome } from "@oc/agent";
import type { Connections } from "../connections.ts";
import { getRunKey, mergeLongStreams } from "./merge-long-streams.ts";

const READ_AUDIENCE = { scope: "operator.read" } as const;

/** The state of a reply that is being streamed. */
interface StreamingReply {
  text: string;
  /** The suffix of `text` that no `chat` event has sent yet. */
  unsent: string;
  lastEvent: AgentEvent;
  /** Set until the next `chat` event, if `text` has restarted. */
  replace?: true;
}

/** Sends the final `chat` event of a run that ended before it started, and so emitted no agent event. */
export function relayUnstartedRun(
  connections: Connections,
  { runId, sessionKey }: AcceptedRun,
  { aborted, error }: RunOutcome,
): void {
  const finalState = aborted ? { state: "aborted" } : { state: "error", errorMessage: error };
  connections.broadcast("chat", { runId, sessionKey, seq: 1, ...finalState }, READ_AUDIENCE);
}

/** Returns a listener that broadcasts each agent event, and the `chat` events derived from it. */
export function relayAgentEvents(connections: Connections): (event: AgentEvent) => void {
  const replies = new Map<string, StreamingReply>();

  function sendChat({ runId, sessionKey, seq, ts }: AgentEvent, text: string | undefined, fields: object): void {
    const message = text ? { role: "assistant", content: [{ type: "text", text }], timestamp: ts } : undefined;
    connections.broadcast("chat", { runId, sessionKey, seq, ...fields, message }, READ_AUDIENCE);
  }

  function flushDelta(reply: StreamingReply | undefined): void {
    if (!reply?.unsent && !reply?.replace) return;
    sendChat(reply.lastEvent, reply.text, { state: "delta", deltaText: reply.unsent, replace: reply.replace });
    reply.unsent = "";
    reply.replace = undefined;
  }

  /** Each `chat` event repeats the message so far, so the deltas of one event loop iteration are sent as one. */
  function addText(key: string, event: AgentEvent): void {
    const { text, delta } = event.data as { text: string; delta: string };
    const reply = replies.get(key) ?? { text: "", unsent: "", lastEvent: event };
    if (reply.text && text.length === delta.length) {
      flushDelta(reply);
      reply.replace = true;
    }
    if (!reply.unsent) setImmediate(flushDelta, reply);
    replies.set(key, Object.assign(reply, { text, unsent: reply.unsent + delta, lastEvent: event }));
  }

  return mergeLongStreams((event) => {
    const { stream, data } = event;
    const key = getRunKey(event);
    connections.broadcast("agent", event, stream === "tool" ? { ...READ_AUDIENCE, cap: "tool-events" } : READ_AUDIENCE);
    if (stream === "assistant") addText(key, event);
    if (stream !== "lifecycle" || (data.phase !== "end" && data.phase !== "error")) return;
    const reply = replies.get(key);
    replies.delete(key);
    flushDelta(reply);
    if (data.phase === "error") sendChat(event, reply?.text, { state: "error", errorMessage: data.error });
    else sendChat(event, reply?.text, { state: data.aborted ? "aborted" : "final" });
  });
}
