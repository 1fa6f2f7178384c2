import { type Clock, getErrorMessage, type Logger, type Redactor, repeat, withTimeout } from "@oc/core";
import { ApprovalRecords, type ApprovalStores, RENEWAL_INTERVAL_MS } from "./approval-records.ts";
import { type ApprovalSubject, createApproval } from "./create-approval.ts";
import { RemoteApprovals } from "./remote-approvals.ts";
import type {
  Approval,
  ApprovalDecision,
  ApprovalRequirement,
  ApprovalResolution,
  ApprovalRoute,
  Approvals,
  ResolvedApproval,
} from "./types.ts";

/** How often a waiting call reads its record, for a decision that another host has stored. */
const POLL_INTERVAL_MS = 250;
const CALLBACK_TIMEOUT_MS = 5000;

export interface ApprovalBrokerDeps {
  stores: ApprovalStores;
  redactor: Redactor;
  clock: Clock;
  logger: Logger;
}

/** The run whose call waits. */
export interface ApprovalRun {
  readonly signal: AbortSignal;
  readonly events: { emit(event: { stream: "approval"; data: Record<string, unknown> }): void };
  /** Presents the request in the chat that the turn serves. */
  readonly onApprovalRequest?: ApprovalRoute["onRequested"];
}

/** Suspends tool calls until a person decides. Only the waiting call can use a decision, so none outlives its run. */
export class ApprovalBroker implements Approvals {
  readonly #deps: ApprovalBrokerDeps;
  readonly #records: ApprovalRecords;
  readonly #remote: RemoteApprovals;
  readonly #routes = new Set<ApprovalRoute>();
  /** By id, the function that resumes each call that waits in this process. */
  readonly #waiters = new Map<string, (resolved: ResolvedApproval) => void>();

  constructor(deps: ApprovalBrokerDeps) {
    this.#deps = deps;
    this.#records = new ApprovalRecords(deps.stores, deps.clock);
    this.#remote = new RemoteApprovals({
      stores: deps.stores,
      records: this.#records,
      clock: deps.clock,
      onRequested: (approval) => this.#sendRequest(approval),
      onResolved: (resolved) => this.#announceResolution(resolved),
      logError: (action, error) => this.#logError(action, error),
    });
  }

  list(): Promise<Approval[]> {
    return this.#records.listPending();
  }

  async resolve(id: string, decision: ApprovalDecision, resolvedBy: string): Promise<void> {
    const isLocal = this.#waiters.has(id);
    const resolved = await this.#records.decide(id, decision, resolvedBy);
    if (!resolved) return;
    if (isLocal) this.#waiters.get(id)?.(resolved);
    else this.#remote.announceResolution(resolved);
  }

  addRoute(route: ApprovalRoute): () => void {
    this.#routes.add(route);
    return () => void this.#routes.delete(route);
  }

  addApprover(): () => void {
    return this.#remote.addApprover();
  }

  close(): Promise<void> {
    return this.#remote.close();
  }

  /** Waits for the resolution of `requirement`. It never rejects: any failure is logged, and results in `cancelled`. */
  async request(
    requirement: ApprovalRequirement,
    subject: ApprovalSubject,
    run: ApprovalRun,
  ): Promise<ApprovalResolution> {
    const { redactor, clock } = this.#deps;
    try {
      const approval = createApproval(requirement, subject, redactor, clock.now());
      const { id: approvalId, request } = approval;
      await this.#records.add(approval);
      run.events.emit({ stream: "approval", data: { phase: "requested", approvalId, ...request } });
      const resolved = await this.#waitForResolution(approval, run);
      const { decision } = resolved;
      run.events.emit({ stream: "approval", data: { phase: "resolved", approvalId, decision, ...request } });
      this.#announceResolution(resolved);
      return decision;
    } catch (error) {
      this.#logError(`request the approval that the plugin ${subject.pluginId} requires`, error);
      return "cancelled";
    }
  }

  /** Calls the `onResolution` of `requirement`, and waits up to 5 s. A failure is logged. */
  async reportResolution(
    requirement: ApprovalRequirement,
    pluginId: string,
    resolution: ApprovalResolution,
  ): Promise<void> {
    const calling = Promise.try(() => requirement.onResolution?.(resolution));
    await withTimeout(this.#deps.clock, CALLBACK_TIMEOUT_MS, calling).catch((error: unknown) =>
      this.#logError(`complete onResolution of the plugin ${pluginId}`, error),
    );
  }

  async #waitForResolution(approval: Approval, run: ApprovalRun): Promise<ResolvedApproval> {
    const { clock, logger } = this.#deps;
    const { id, request } = approval;
    const { signal } = run;
    const { promise, resolve } = Promise.withResolvers<ResolvedApproval>();
    const endWait = (reason: "timeout" | "cancelled"): void =>
      resolve(this.#records.createResolution(approval, reason));
    const onAbort = (): void => endWait("cancelled");
    const pollRecord = (): Promise<void> =>
      this.#records.findResolution(id).then(
        (resolved) => resolved && resolve(resolved),
        (error: unknown) => this.#logError(`read the approval ${id}`, error),
      );
    const renewLease = (): Promise<void> =>
      this.#records.renewLease(id).catch((error: unknown) => this.#logError(`renew the approval ${id}`, error));

    using stack = new DisposableStack();
    this.#waiters.set(id, resolve);
    stack.defer(() => this.#waiters.delete(id));
    stack.defer(clock.after(Math.max(approval.expiresAtMs - clock.now(), 0), () => endWait("timeout")));
    stack.defer(repeat(clock, POLL_INTERVAL_MS, pollRecord));
    stack.defer(repeat(clock, RENEWAL_INTERVAL_MS, renewLease));
    signal.addEventListener("abort", onAbort);
    stack.defer(() => signal.removeEventListener("abort", onAbort));
    if (signal.aborted) onAbort();
    else
      void this.#sendRequest(approval, run.onApprovalRequest).then(async (isReceived) => {
        if (isReceived || (await this.#hasRemoteApprover()) || !this.#waiters.has(id)) return;
        logger.warn(
          `Cancelling the approval for the tool "${request.toolName}": no chat or gateway client received it`,
        );
        endWait("cancelled");
      });

    const resolved = await promise;
    if (resolved.resolvedBy !== null) return resolved;
    // Another host may have accepted a decision since the last poll.
    const final = await this.#records.settle(resolved).catch((error: unknown) => {
      this.#logError(`close the approval ${id}`, error);
    });
    return (!signal.aborted && final) || resolved;
  }

  #hasRemoteApprover(): Promise<boolean> {
    return this.#remote.hasApprover().catch((error: unknown) => {
      this.#logError("find the approvers of other hosts", error);
      return false;
    });
  }

  /** Resolves to whether the run's chat or any other route received `approval`. */
  async #sendRequest(approval: Approval, onApprovalRequest?: ApprovalRoute["onRequested"]): Promise<boolean> {
    const routes = [...this.#routes, ...(onApprovalRequest ? [{ onRequested: onApprovalRequest }] : [])];
    const results = routes.map((route) =>
      Promise.try(() => route.onRequested(structuredClone(approval))).catch((error: unknown) =>
        this.#logError(`present the approval ${approval.id}`, error),
      ),
    );
    return (await Promise.all(results)).includes(true);
  }

  #announceResolution(resolved: ResolvedApproval): void {
    for (const route of this.#routes)
      Promise.try(() => route.onResolved?.(resolved)).catch((error: unknown) =>
        this.#logError(`announce the resolution of ${resolved.id}`, error),
      );
  }

  #logError(action: string, error: unknown): void {
    this.#deps.logger.warn(`Cannot ${action}: ${getErrorMessage(error)}`);
  }
}
