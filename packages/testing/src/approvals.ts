import type { Approval, ApprovalDecision, ApprovalRoute, Approvals } from "@oc/agent";
import type { MaybePromise } from "@oc/core";

/** A decision, `undefined` to leave the request pending, or a function of the request that returns one of these. */
export type ScriptedDecision =
  ApprovalDecision | undefined | ((approval: Approval) => MaybePromise<ApprovalDecision | undefined>);

export interface ScriptedApprovals {
  /** Queues decisions. Each request consumes one. Without one, it waits for `/approve`, or is cancelled outside a chat. */
  decide(...decisions: ScriptedDecision[]): void;
  /** Resolves to the oldest request that no previous call has returned, as soon as there is one. */
  waitForRequest(): Promise<Approval>;
  /** Every request so far, oldest first. */
  readonly requests: readonly Approval[];
}

/** Takes a getter for the service, because the script is reused after a restart. */
export function createScriptedApprovals(getService: () => Approvals): {
  approvals: ScriptedApprovals;
  route: ApprovalRoute;
} {
  const script: ScriptedDecision[] = [];
  const requests: Approval[] = [];
  let nextRequest = Promise.withResolvers<void>();
  let returnedCount = 0;

  async function onRequested(approval: Approval): Promise<boolean> {
    requests.push(approval);
    nextRequest.resolve();
    nextRequest = Promise.withResolvers();
    if (script.length === 0) return false;
    const next = script.shift();
    const decision = typeof next === "function" ? await next(approval) : next;
    if (decision) await getService().resolve(approval.id, decision, "test");
    return true;
  }

  async function waitForRequest(): Promise<Approval> {
    const index = returnedCount++;
    while (requests.length <= index) await nextRequest.promise;
    return requests[index] as Approval;
  }

  return {
    approvals: { decide: (...decisions) => void script.push(...decisions), waitForRequest, requests },
    route: { onRequested },
  };
}
