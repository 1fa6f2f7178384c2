import { isRecord, trimToUndefined } from "@oc/core";
import { BranchTracker } from "./branch-tracker.ts";
import { createLimitError } from "./errors.ts";
import { MAX_EVENTS, toJson, validateId } from "./limits.ts";
import { createOutline } from "./outline.ts";
import type { Address, Change, Head, Link, StoredEvent, TranscriptAdapter } from "./port.ts";
import type { TranscriptEvent } from "./types.ts";

/** Events of any other type are stored without moving the leaf. */
const LEAF_MOVING_TYPES = new Set([
  "message",
  "model_change",
  "thinking_level_change",
  "compaction",
  "reset",
  "branch_summary",
  "custom",
  "custom_message",
  "label",
  "session_info",
]);

type Parent = Pick<Link, "seq" | "id" | "position" | "branchBytes">;

/** The state that the head stores, so that an append needs no other read. */
interface HeadState {
  leaf: Parent | null;
  logBytes: number;
  /** The `seq` of the latest `reset` event. A later event cannot have a parent before it. */
  resetSeq: number;
}

export function createHeader(sessionId: string, now: number, cwd = process.cwd()): TranscriptEvent {
  return { type: "session", version: 3, id: sessionId, timestamp: new Date(now).toISOString(), cwd };
}

export function getIdempotencyKey(message: unknown): string | undefined {
  const key = isRecord(message) ? trimToUndefined(message.idempotencyKey) : undefined;
  return key && validateId("idempotencyKey", key);
}

/** Assigns each new event its position in the log and the tree, and builds one `Change` from them. */
export class ChangeBuilder {
  readonly #adapter: TranscriptAdapter;
  readonly #address: Address;
  /** The head that the events follow. Undefined for a new or replaced log. */
  readonly #base: Head | undefined;
  readonly #state: HeadState;
  readonly #events: StoredEvent[] = [];
  readonly #byId = new Map<string | null, StoredEvent>();
  #absentIds: Set<string> | undefined;
  #branch: BranchTracker | undefined;

  constructor(adapter: TranscriptAdapter, address: Address, base: Head | undefined) {
    this.#adapter = adapter;
    this.#address = address;
    this.#base = base;
    this.#state = base ? JSON.parse(base.state) : { leaf: null, logBytes: 0, resetSeq: 0 };
  }

  get length(): number {
    return (this.#base?.length ?? 0) + this.#events.length;
  }

  get leafId(): string | null {
    return this.#state.leaf?.id ?? null;
  }

  async find(id: string): Promise<(Link & { json: string }) | undefined> {
    const mayBeStored = this.#base && !this.#absentIds?.has(id);
    return this.#byId.get(id) ?? (mayBeStored ? await this.#adapter.findById(this.#address, id) : undefined);
  }

  /** Finds in one read which of `ids` are not stored, so that `find` needs no read for them. */
  async prefetch(ids: readonly string[]): Promise<void> {
    const storedIds = this.#base && ids.length > 1 && (await this.#adapter.filterStoredIds?.(this.#address, ids));
    if (storedIds) this.#absentIds = new Set(ids).difference(new Set(storedIds));
  }

  addHeader(header: TranscriptEvent): void {
    this.#pushEvent({ type: "session" }, toJson("header", header), { parent: null, isNode: false });
  }

  async add(event: TranscriptEvent, json: string): Promise<void> {
    const state = this.#state;
    const isSwitch = event.type === "leaf";
    const requestedParentId = isSwitch ? event.targetId : event.parentId;
    let parent = requestedParentId === null ? null : state.leaf;
    if (typeof requestedParentId === "string" && requestedParentId !== this.leafId)
      parent = await this.#resolveParent(requestedParentId);

    const movesLeaf = LEAF_MOVING_TYPES.has(event.type) && event.appendMode !== "side";
    if ((movesLeaf || isSwitch) && parent?.seq !== state.leaf?.seq)
      await this.#getBranchTracker().switchTo(parent?.seq ?? null);
    const added = this.#pushEvent(event, json, { parent, isNode: !isSwitch });
    added.active = movesLeaf;
    const leaf = movesLeaf ? added : isSwitch ? parent : state.leaf;
    state.leaf = leaf && { seq: leaf.seq, id: leaf.id, position: leaf.position, branchBytes: leaf.branchBytes };
    if (movesLeaf && event.type === "reset") state.resetSeq = added.seq;
  }

  build(expected: Head | undefined, writtenAt: number): Change {
    const generation = this.#base?.generation ?? crypto.randomUUID();
    const head = { generation, length: this.length, writtenAt, state: JSON.stringify(this.#state) };
    return { expected, head, events: this.#events, branch: this.#branch?.branchChange };
  }

  #getBranchTracker(): BranchTracker {
    this.#branch ??= new BranchTracker(this.#adapter, this.#address, this.#base?.length ?? 0, this.#events);
    return this.#branch;
  }

  /**
   * Resolves a parent id. An unknown id or one before the last reset maps to the leaf, and a
   * `leaf` event to its target.
   */
  async #resolveParent(id: string): Promise<Parent | null> {
    const found = await this.find(id);
    if (!found || found.seq < this.#state.resetSeq) return this.#state.leaf;
    return found.isNode ? found : ((await this.#getBranchTracker().getLink(found.parentSeq)) ?? null);
  }

  #pushEvent(
    event: TranscriptEvent,
    json: string,
    { parent, isNode }: { parent: Parent | null; isNode: boolean },
  ): StoredEvent {
    if (this.length >= MAX_EVENTS)
      throw createLimitError(`A transcript can have at most ${MAX_EVENTS} events: start a new session`);
    const message = event.type === "message" && isRecord(event.message) ? event.message : undefined;
    const role = trimToUndefined(message?.role) ?? null;
    const bytes = Buffer.byteLength(json) + 1;
    this.#state.logBytes += bytes;
    const added: StoredEvent = {
      seq: this.length,
      id: event.id ?? null,
      parentSeq: parent?.seq ?? null,
      parentId: parent?.id ?? null,
      isNode,
      active: false,
      position: (parent?.position ?? 0) + (event.type === "message" ? 1 : 0),
      branchBytes: (parent?.branchBytes ?? 0) + (role ? bytes : 0),
      logBytes: this.#state.logBytes,
      role,
      idempotencyKey: getIdempotencyKey(message) ?? null,
      outline: message ? createOutline(event) : null,
      json,
    };
    this.#events.push(added);
    this.#byId.set(added.id, added);
    return added;
  }
}

/** Returns the change that creates a transcript with only its header. */
export function beginTranscript(adapter: TranscriptAdapter, address: Address, now: number, cwd?: string): Change {
  const builder = new ChangeBuilder(adapter, address, undefined);
  builder.addHeader(createHeader(address.sessionId, now, cwd));
  return builder.build(undefined, now);
}
