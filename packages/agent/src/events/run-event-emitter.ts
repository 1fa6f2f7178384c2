import { type Clock, getErrorMessage, type Listeners, type Logger, type Redactor, redactValue } from "@oc/core";
import { createMessageStream, type MessageStream } from "./message-stream.ts";
import { createTextResumer } from "./resume-text.ts";
import type { AgentEvent, EventOrigin, LifecycleEventData, RunEvent, RunEventCallbacks } from "./types.ts";

export interface RunEventEmitterDeps {
  listeners: Pick<Listeners<AgentEvent>, "emit" | "isEmpty">;
  redactor: Redactor;
  clock: Clock;
  logger: Logger;
}

/** Emits the events of one run, and invokes its callbacks. A failing listener or callback does not affect the run. */
export class RunEventEmitter {
  readonly #deps: RunEventEmitterDeps;
  readonly #origin: EventOrigin;
  readonly #callbacks: RunEventCallbacks;
  #lastStream: MessageStream | undefined;
  /** The emitted text of the last message, until that message is complete. */
  #unfinishedText = "";
  #seq = 0;
  #ended = false;

  constructor(deps: RunEventEmitterDeps, origin: EventOrigin, callbacks: RunEventCallbacks) {
    this.#deps = deps;
    this.#origin = origin;
    this.#callbacks = callbacks;
  }

  get isEnded(): boolean {
    return this.#ended;
  }

  /** Emits a redacted copy of `original`. The model's text is not redacted: it is the reply, and arrives in fragments. */
  emit(original: RunEvent): void {
    if (this.#ended) return;
    const seq = ++this.#seq;
    if (this.#deps.listeners.isEmpty() && !this.#callbacks.onAgentEvent) return;
    const isModelText = original.stream === "assistant" || original.stream === "thinking";
    const event = isModelText ? original : (redactValue(this.#deps.redactor, original) as RunEvent);
    this.#deps.listeners.emit({ ...this.#origin, seq, ts: this.#deps.clock.now(), ...event });
    if (this.#callbacks.onAgentEvent) void this.invokeCallback(() => this.#callbacks.onAgentEvent?.(event));
  }

  /** Emits the last event. Later events, from a tool or harness that ignored the abort, are dropped. */
  end(data: Exclude<LifecycleEventData, { phase: "start" }>): void {
    this.emit({ stream: "lifecycle", data });
    this.#ended = true;
  }

  /** Awaits a callback of the run's caller, and logs its failure. */
  async invokeCallback(callback: () => unknown): Promise<void> {
    try {
      await callback();
    } catch (error) {
      this.#deps.logger.warn(`A callback of run "${this.#origin.runId}" failed: ${getErrorMessage(error)}`);
    }
  }

  /** Starts streaming one assistant message. If the previous stream was not finished, this one resumes its text. */
  createMessageStream(): MessageStream {
    const resumer = createTextResumer(this.#unfinishedText, (partial) => {
      if (this.#ended) return;
      this.#unfinishedText = partial.text;
      this.emit({ stream: "assistant", data: partial });
      if (this.#callbacks.onPartialReply) void this.invokeCallback(() => this.#callbacks.onPartialReply?.(partial));
    });
    const stream = createMessageStream({
      emitText: resumer.emitText,
      emitThinking: (data) => this.emit({ stream: "thinking", data }),
    });
    const finish = (): void => {
      stream.finish();
      resumer.finish();
      this.#unfinishedText = "";
    };
    this.#lastStream = stream;
    return { ...stream, finish };
  }

  /** Appends `text` to the message that was streamed last. */
  appendToLastMessage(text: string): void {
    this.#lastStream?.append(text);
  }
}
