/** A `Map` of at most `maxSize` entries. `set` evicts the least recently set entry; reads do not change the order. */
export class BoundedMap<Key, Value> extends Map<Key, Value> {
  readonly #maxSize: number;

  constructor(maxSize: number) {
    super();
    this.#maxSize = maxSize;
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    super.set(key, value);
    if (this.size > this.#maxSize) this.delete(this.keys().next().value as Key);
    return this;
  }

  // The built-in forms of these two do not call `set`, and so would not evict.
  override getOrInsert(key: Key, value: Value): Value {
    return this.getOrInsertComputed(key, () => value);
  }

  override getOrInsertComputed(key: Key, create: (key: Key) => Value): Value {
    if (!this.has(key)) this.set(key, create(key));
    return this.get(key) as Value;
  }
}
