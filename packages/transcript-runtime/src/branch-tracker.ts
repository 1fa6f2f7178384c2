import type { Address, Change, Link, StoredEvent, TranscriptAdapter } from "./port.ts";

const LINK_BATCH_SIZE = 256;

/** Computes which stored and newly added events are on the active branch. */
export class BranchTracker {
  readonly #adapter: TranscriptAdapter;
  readonly #address: Address;
  readonly #storedLength: number;
  readonly #added: readonly StoredEvent[];
  readonly #storedLinks = new Map<number, Link>();
  #branchChange: Change["branch"];

  constructor(adapter: TranscriptAdapter, address: Address, storedLength: number, added: readonly StoredEvent[]) {
    this.#adapter = adapter;
    this.#address = address;
    this.#storedLength = storedLength;
    this.#added = added;
  }

  /** The branch change to apply to the stored events. */
  get branchChange(): Change["branch"] {
    return this.#branchChange;
  }

  async getLink(seq: number | null): Promise<Link | undefined> {
    if (seq === null) return undefined;
    if (seq >= this.#storedLength) return this.#added[seq - this.#storedLength];
    if (!this.#storedLinks.has(seq)) {
      const links = await this.#adapter.links(this.#address, Math.max(seq - LINK_BATCH_SIZE, 0), seq);
      for (const link of links) this.#storedLinks.set(link.seq, link);
    }
    return this.#storedLinks.get(seq);
  }

  /** Makes `leafSeq` the leaf of the active branch. The cost is the distance to the fork, not the length of the log. */
  async switchTo(leafSeq: number | null): Promise<void> {
    const reactivatedSeqs = new Set(this.#branchChange?.revived);
    const lastActiveSeq = this.#branchChange?.forkSeq ?? this.#storedLength;
    const isActive = ({ seq, active }: Link): boolean =>
      reactivatedSeqs.has(seq) || (active && (seq <= lastActiveSeq || seq >= this.#storedLength));

    const path = new Set<number>();
    let fork = await this.getLink(leafSeq);
    for (; fork && !isActive(fork); fork = await this.getLink(fork.parentSeq)) path.add(fork.seq);

    const forkSeq = fork?.seq ?? -1;
    for (const event of this.#added) if (event.seq > forkSeq) event.active = path.has(event.seq);
    const revived = [...reactivatedSeqs].filter((seq) => seq <= forkSeq);
    this.#branchChange = {
      forkSeq: Math.min(forkSeq, lastActiveSeq),
      revived: [...revived, ...[...path].filter((seq) => seq < this.#storedLength)],
    };
  }
}
