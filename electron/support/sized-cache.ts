/** Keeps the most recently used values whose sizes add up to `capacity`, and always the latest. */
export class SizedCache<Key, Value> {
  private readonly entries = new Map<Key, { value: Value; size: number }>();
  private used = 0;

  constructor(private readonly capacity: number) {}

  get(key: Key): Value | undefined {
    const entry = this.entries.get(key);
    if (!entry) return undefined;
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry.value;
  }

  set(key: Key, value: Value, size: number): void {
    this.delete(key);
    for (const oldest of this.entries.keys()) {
      if (this.used + size <= this.capacity) break;
      this.delete(oldest);
    }
    this.entries.set(key, { value, size });
    this.used += size;
  }

  delete(key: Key): void {
    this.used -= this.entries.get(key)?.size ?? 0;
    this.entries.delete(key);
  }
}
