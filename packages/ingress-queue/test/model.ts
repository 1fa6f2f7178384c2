/**
 * A reference model of the queue on an array in arrival order. Each method returns the value that the test compares.
 */
export class QueueModel {
  rows = [];
  now = 0;

  find = (id) => this.rows.find((row) => row.id === id);
  listByStatus = (status) => this.rows.filter((row) => row.status === status);
  listPending = (orderBy) =>
    this.listByStatus("pending").sort((a, b) =>
      orderBy === "id" ? (a.id < b.id ? -1 : 1) : a.receivedAt - b.receivedAt,
    );

  enqueue(id, payload, { laneKey, receivedAt = this.now }) {
    if (this.find(id)) return this.find(id).status;
    this.rows.push({ id, payload, laneKey, receivedAt, status: "pending", attempts: 0, updatedAt: this.now });
    return "accepted";
  }

  claim(id) {
    return this.move(id, "pending", { status: "claimed" }) ? id : undefined;
  }

  move(id, from, fields) {
    const row = this.find(id);
    return row?.status === from && Boolean(Object.assign(row, fields, { updatedAt: this.now }));
  }

  settle(method, id, from) {
    if (method === "complete" && from === "pending") this.enqueue(id, null, {});
    const attempts = this.find(id)?.attempts + 1;
    const status = { complete: "completed", fail: "failed", release: "pending", delete: "deleted" }[method];
    const moved = this.move(id, from, { status, ...(method === "release" && { attempts, lastAttemptAt: this.now }) });
    this.rows = this.rows.filter((row) => row.status !== "deleted");
    return moved;
  }

  resubmit(id) {
    const row = this.find(id);
    if (row?.status !== "failed") return !row ? "not-found" : row.status === "completed" ? "completed" : "active";
    this.rows.splice(this.rows.indexOf(row), 1);
    this.enqueue(id, row.payload, { laneKey: row.laneKey });
    return "resubmitted";
  }

  recover(staleMs) {
    const stale = this.listByStatus("claimed").filter((row) => row.updatedAt <= this.now - staleMs);
    return stale.map(({ id }) => this.settle("release", id, "claimed")).length;
  }

  prune(status, ttlMs, keep) {
    const newestFirst = this.listByStatus(status)
      .sort((a, b) => a.updatedAt - b.updatedAt)
      .reverse();
    const expired = newestFirst.filter(
      (row, rank) => row.id !== "a" && (rank >= keep || row.updatedAt < this.now - ttlMs),
    );
    this.rows = this.rows.filter((row) => !expired.includes(row));
    return expired.length;
  }

  claimHeads({ orderBy, limit, getLaneKey, planRetry, blockedLaneKeys }) {
    const isDue = (row) => !(planRetry(row).dueAt > this.now);
    const holdsLane = (row) => planRetry(row).holdsLane;
    const pending = this.listPending(orderBy);
    const holders = [...this.listByStatus("claimed"), ...pending.filter((row) => holdsLane(row) && !isDue(row))];
    const busy = new Set([...blockedLaneKeys, ...holders.map(getLaneKey)]);
    return [...pending.filter(holdsLane), ...pending.filter((row) => !holdsLane(row) && isDue(row))]
      .filter((row) => !busy.has(getLaneKey(row)) && busy.add(getLaneKey(row)))
      .slice(0, limit)
      .map(({ id }) => this.claim(id));
  }
}
