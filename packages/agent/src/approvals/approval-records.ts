import { type Clock, getProcessIdentity, isProcessAlive, lazy } from "@oc/core";
import type { KeyedStore, PluginKeyedStores } from "@oc/keyed-store";
import { AgentError } from "../errors.ts";
import type { Approval, ApprovalDecision, ApprovalResolution, ResolvedApproval } from "./types.ts";

export const DECISIONS: readonly ApprovalDecision[] = ["allow-once", "allow-always", "deny"];

/** Exceeds the longest timeout, so that a repeated decision is still recognized. */
const RECORD_TTL_MS = 15 * 60_000;
const MAX_RECORDS = 10_000;
/** A host that has not renewed a record for this long is presumed dead. */
export const LEASE_MS = 30_000;
export const RENEWAL_INTERVAL_MS = 10_000;

interface ApprovalRecord {
  approval: Approval;
  /** The process whose turn waits for the decision. */
  process: string;
  hostId: string;
  leaseExpiresAtMs: number;
  resolved?: ResolvedApproval;
}

export type ApprovalStores = Pick<PluginKeyedStores, "openKeyedStore"> | undefined;

/** Opens `namespace`. Throws `AGENT_INVALID_INPUT` without `stores`. */
export function openApprovalStore<Value>(stores: ApprovalStores, namespace: string): KeyedStore<Value> {
  if (!stores) throw new AgentError("AGENT_INVALID_INPUT", "Approvals require the stores option of createAgent");
  return stores.openKeyedStore<Value>({ namespace, maxEntries: MAX_RECORDS });
}

/** The requests of all hosts. The first resolution of a request is final. */
export class ApprovalRecords {
  /** Distinguishes hosts that share a process. */
  readonly getHostId: () => string = lazy(() => crypto.randomUUID());
  readonly #getStore: () => KeyedStore<ApprovalRecord>;
  readonly #clock: Clock;

  constructor(stores: ApprovalStores, clock: Clock) {
    this.#getStore = lazy(() => openApprovalStore(stores, "approvals"));
    this.#clock = clock;
  }

  async add(approval: Approval): Promise<void> {
    const owner = {
      process: getProcessIdentity(),
      hostId: this.getHostId(),
      leaseExpiresAtMs: this.#clock.now() + LEASE_MS,
    };
    await this.#getStore().register(approval.id, { approval, ...owner }, { ttlMs: RECORD_TTL_MS });
  }

  /** Shows the other hosts that the call still waits. */
  async renewLease(id: string): Promise<void> {
    const changeRecord = (record: ApprovalRecord | undefined): ApprovalRecord | undefined =>
      record && { ...record, leaseExpiresAtMs: this.#clock.now() + LEASE_MS };
    await this.#getStore().update(id, changeRecord, { ttlMs: RECORD_TTL_MS });
  }

  async listPending(): Promise<Approval[]> {
    const entries = await this.#getStore().entries();
    return entries
      .flatMap(({ value }) => (this.#isPending(value) ? [value.approval] : []))
      .sort((a, b) => a.createdAtMs - b.createdAtMs);
  }

  /** Returns the requests of the other hosts. Each that is not pending has `resolved`, also if its host has died. */
  async listRemote(): Promise<Pick<ApprovalRecord, "approval" | "resolved">[]> {
    const entries = await this.#getStore().entries();
    return entries.flatMap(({ value: record }) => {
      if (record.hostId === this.getHostId()) return [];
      if (record.resolved || this.#isPending(record)) return record;
      const { approval } = record;
      const reason = this.#clock.now() < approval.expiresAtMs ? "cancelled" : "timeout";
      return { approval, resolved: this.createResolution(approval, reason) };
    });
  }

  async findResolution(id: string): Promise<ResolvedApproval | undefined> {
    return (await this.#getStore().lookup(id))?.resolved;
  }

  /** Stores a person's decision. Returns `undefined` for a repeat. Rejects as `Approvals.resolve` does. */
  async decide(id: string, decision: ApprovalDecision, resolvedBy: string): Promise<ResolvedApproval | undefined> {
    const record = /^plugin:[\da-f-]{36}$/.test(id) ? await this.#getStore().lookup(id) : undefined;
    if (!record || (!record.resolved && !this.#isPending(record)))
      throw new AgentError("APPROVAL_NOT_FOUND", "The approval id is unknown or has expired");
    const { allowedDecisions = DECISIONS } = record.approval.request;
    if (!allowedDecisions.includes(decision))
      throw new AgentError("APPROVAL_DECISION_INVALID", `decision must be one of ${allowedDecisions.join(", ")}`);

    const resolved = this.createResolution(record.approval, decision, resolvedBy);
    const final = await this.settle(resolved);
    if (final === resolved) return resolved;
    if (final?.decision === decision) return undefined;
    throw new AgentError("APPROVAL_ALREADY_RESOLVED", `The approval is already resolved: ${final?.decision}`);
  }

  createResolution({ id, request }: Approval, decision: ApprovalResolution, resolvedBy?: string): ResolvedApproval {
    return { id, decision, resolvedBy: resolvedBy ?? null, ts: this.#clock.now(), request };
  }

  /** Stores `resolved` unless the request has a resolution. Returns the final one, or `undefined` without a record. */
  async settle(resolved: ResolvedApproval): Promise<ResolvedApproval | undefined> {
    let final: ResolvedApproval | undefined;
    const changeRecord = (record: ApprovalRecord | undefined): ApprovalRecord | undefined => {
      final = record && (record.resolved ?? resolved);
      return record && !record.resolved ? { ...record, resolved } : undefined;
    };
    await this.#getStore().update(resolved.id, changeRecord, { ttlMs: RECORD_TTL_MS });
    return final;
  }

  #isPending({ approval, process, hostId, leaseExpiresAtMs, resolved }: ApprovalRecord): boolean {
    const now = this.#clock.now();
    if (resolved || now >= approval.expiresAtMs) return false;
    return hostId === this.getHostId() || (now < leaseExpiresAtMs && isProcessAlive(process) !== false);
  }
}
