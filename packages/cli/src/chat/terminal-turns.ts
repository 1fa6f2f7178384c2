import type { Host } from "@oc/host";

type AgentEvent = Parameters<Parameters<Host["runtime"]["agent"]["onAgentEvent"]>[0]>[0];

/** Tracks the terminal's unfinished lines, to decide when it reads the next one. A line's id is its `runId`. */
export class TerminalTurns {
  /** By id, whether each unfinished line is an `/approve` command. */
  readonly #lines = new Map<string, boolean>();
  #approval: { id: string; isPrinted: boolean } | undefined;
  #changed = Promise.withResolvers<void>();

  /** The id of the printed approval request that a turn waits for. */
  get approvalId(): string | undefined {
    return this.#approval?.isPrinted ? this.#approval.id : undefined;
  }

  add(id: string, { isApproval }: { isApproval: boolean }): void {
    this.#lines.set(id, isApproval);
  }

  remove(id: string): void {
    this.#lines.delete(id);
    this.#notifyChange();
  }

  observeEvent(event: AgentEvent): void {
    if (event.stream !== "approval" || !this.#lines.has(event.runId)) return;
    const { phase, approvalId } = event.data;
    this.#approval = phase === "requested" ? { id: String(approvalId), isPrinted: false } : undefined;
  }

  observeOutput(text: string): void {
    if (!this.#approval || !text.includes(this.#approval.id)) return;
    this.#approval.isPrinted = true;
    this.#notifyChange();
  }

  /** Resolves when every line has finished, or a turn waits for a decision that no line is delivering. */
  async waitUntilReady(): Promise<void> {
    const needsDecision = (): boolean => Boolean(this.approvalId) && !this.#lines.values().some(Boolean);
    while (this.#lines.size > 0 && !needsDecision()) await this.#changed.promise;
  }

  #notifyChange(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }
}
