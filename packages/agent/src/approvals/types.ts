/** The host stores nothing for `allow-always`: the plugin that asked remembers it. */
export type ApprovalDecision = "allow-once" | "allow-always" | "deny";

/** How a request ended. Only the two `allow-*` values let the call run. */
export type ApprovalResolution = ApprovalDecision | "timeout" | "cancelled";

export type ApprovalSeverity = "info" | "warning" | "critical";

/** The `requireApproval` of a `before_tool_call` hook or a trusted policy. A malformed one blocks the call. */
export interface ApprovalRequirement {
  /** Truncated to 200 characters. */
  title: string;
  /** Truncated to 4,000 characters. */
  description: string;
  /** Default `warning`. */
  severity?: ApprovalSeverity;
  /** Default 120,000; at most 600,000. */
  timeoutMs?: number;
  /** Default: all. `deny` is always allowed. */
  allowedDecisions?: readonly ApprovalDecision[];
  /** Called exactly once, before the tool runs or the next call starts. It is awaited for up to 5 s. */
  onResolution?(resolution: ApprovalResolution): unknown;
}

/** A request for a person's decision on one tool call. Times are epoch milliseconds. */
export interface Approval {
  /** `plugin:<uuid>` */
  id: string;
  request: {
    title: string;
    description: string;
    severity: ApprovalSeverity;
    pluginId: string;
    toolName: string;
    toolCallId: string;
    agentId: string;
    sessionKey: string;
    allowedDecisions?: ApprovalDecision[];
  };
  createdAtMs: number;
  expiresAtMs: number;
}

/** The end of a request. `resolvedBy` is `null` for a timeout or a cancellation. */
export interface ResolvedApproval {
  id: string;
  decision: ApprovalResolution;
  resolvedBy: string | null;
  ts: number;
  request: Approval["request"];
}

/** A way to reach the people who may decide, such as the gateway's clients. */
export interface ApprovalRoute {
  /** Presents `approval`, and returns whether anyone received it. */
  onRequested(approval: Approval): boolean | Promise<boolean>;
  onResolved?(resolved: ResolvedApproval): unknown;
}

/** `runtime.agent.approvals` */
export interface Approvals {
  /** Returns the pending requests of all hosts, oldest first. */
  list(): Promise<Approval[]>;
  /**
   * Decides a request of any host. A repeat of the same decision has no effect. Rejects with `APPROVAL_NOT_FOUND`,
   * `APPROVAL_ALREADY_RESOLVED` or `APPROVAL_DECISION_INVALID`.
   */
  resolve(id: string, decision: ApprovalDecision, resolvedBy: string): Promise<void>;
  /** Presents this host's later requests to `route`. Returns the function that removes it. */
  addRoute(route: ApprovalRoute): () => void;
  /**
   * Declares that a route of this host reaches someone who may decide, until the returned function is called. Meanwhile
   * the requests of other hosts wait for a decision, and this host's routes receive them within a second.
   */
  addApprover(): () => void;
}
