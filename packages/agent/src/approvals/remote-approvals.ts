import { type Clock, getProcessIdentity, isProcessAlive, lazy, repeat } from "@oc/core";
import type { KeyedStore } from "@oc/keyed-store";
import {
  type ApprovalRecords,
  type ApprovalStores,
  LEASE_MS,
  openApprovalStore,
  RENEWAL_INTERVAL_MS,
} from "./approval-records.ts";
import type { Approval, ResolvedApproval } from "./types.ts";

const POLL_INTERVAL_MS = 1000;

export interface RemoteApprovalsDeps {
  stores: ApprovalStores;
  records: Pick<ApprovalRecords, "getHostId" | "listRemote">;
  clock: Clock;
  onRequested(approval: Approval): unknown;
  onResolved(resolved: ResolvedApproval): unknown;
  logError(action: string, error: unknown): void;
}

/** While this host has an approver, publishes that to the other hosts, and announces their requests here. */
export class RemoteApprovals {
  readonly #deps: RemoteApprovalsDeps;
  /** By `hostId`, the process of each host that has an approver. */
  readonly #getHosts: () => KeyedStore<string>;
  readonly #approvers = new Set<symbol>();
  /** By id, the last announcement of each request that is still stored. */
  readonly #announced = new Map<string, "requested" | "resolved">();
  #stopTimers: (() => void) | undefined;
  #lastWrite: Promise<unknown> | undefined;

  constructor(deps: RemoteApprovalsDeps) {
    this.#deps = deps;
    this.#getHosts = lazy(() => openApprovalStore(deps.stores, "approver-hosts"));
  }

  addApprover(): () => void {
    const approver = Symbol();
    this.#approvers.add(approver);
    this.#stopTimers ??= this.#startTimers();
    return () => {
      if (this.#approvers.delete(approver) && this.#approvers.size === 0) void this.close();
    };
  }

  /** Whether another host has an approver. */
  async hasApprover(): Promise<boolean> {
    const hosts = await this.#getHosts().entries();
    return hosts.some(({ key, value }) => key !== this.#deps.records.getHostId() && isProcessAlive(value) !== false);
  }

  /** Announces the resolution of another host's request, at most once. */
  announceResolution(resolved: ResolvedApproval): void {
    if (this.#announced.get(resolved.id) === "resolved") return;
    if (this.#stopTimers) this.#announced.set(resolved.id, "resolved");
    this.#deps.onResolved(resolved);
  }

  /** Removes every approver of this host. It never rejects. */
  async close(): Promise<void> {
    if (this.#stopTimers) {
      this.#stopTimers();
      this.#stopTimers = undefined;
      this.#approvers.clear();
      this.#announced.clear();
      void this.#writePresence();
    }
    await this.#lastWrite;
  }

  #startTimers(): () => void {
    const { clock, logError } = this.#deps;
    const pollRecords = (): Promise<void> =>
      this.#announceChanges().catch((error: unknown) => logError("read the approvals of other hosts", error));
    const stopPolling = repeat(clock, POLL_INTERVAL_MS, pollRecords);
    const stopRenewing = repeat(clock, RENEWAL_INTERVAL_MS, () => this.#writePresence());
    void this.#writePresence();
    return () => {
      stopPolling();
      stopRenewing();
    };
  }

  async #writePresence(): Promise<void> {
    const { records, logError } = this.#deps;
    this.#lastWrite = Promise.try<unknown, []>(() =>
      this.#approvers.size > 0
        ? this.#getHosts().register(records.getHostId(), getProcessIdentity(), { ttlMs: LEASE_MS })
        : this.#getHosts().delete(records.getHostId()),
    ).catch((error: unknown) => logError("store whether this host has an approver", error));
    await this.#lastWrite;
  }

  async #announceChanges(): Promise<void> {
    const knownIds = new Set(this.#announced.keys());
    const requests = await this.#deps.records.listRemote();
    if (!this.#stopTimers) return;
    for (const { approval, resolved } of requests) {
      knownIds.delete(approval.id);
      if (resolved && this.#announced.has(approval.id)) this.announceResolution(resolved);
      if (resolved || this.#announced.has(approval.id)) continue;
      this.#announced.set(approval.id, "requested");
      this.#deps.onRequested(approval);
    }
    for (const deletedId of knownIds) this.#announced.delete(deletedId);
  }
}
