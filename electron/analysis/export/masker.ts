import type { MaskedSecret } from '../../../shared/model/export';
import type { Machine } from '../../support/machine';
import { findSecrets, maskSecrets } from '../../support/secrets';

const MAX_LISTED = 500;
/** No rule matches less, and most of a record's fields are shorter. */
const SHORTEST_SECRET = 12;
const CONTEXT_CHARS = 40;

/**
 * Masks in two passes, because a secret that a rule knows only by its setting (`TOKEN=…`) often
 * stands bare elsewhere: `scan` everything first, and then `mask` hides each one wherever it is.
 */
export class Masker {
  private readonly found = new Map<
    string,
    { kind: string; step: number | null; count: number; text: string }
  >();
  private readonly ownKeys: string[];
  private known: string[] | undefined;

  constructor(env: Machine['env']) {
    this.ownKeys = Object.entries(env)
      .flatMap(([name, value]) => (name.endsWith('_API_KEY') && value ? value.trim() : []))
      .filter((key) => key.length >= SHORTEST_SECRET);
  }

  get count(): number {
    return this.found.size;
  }

  scan(value: unknown, step: number | null): void {
    mapTexts(value, (text) => {
      for (const { kind, start, end } of findSecrets(text, this.ownKeys)) {
        const secret = text.slice(start, end);
        const entry = this.found.get(secret) ?? {
          kind,
          step,
          count: 0,
          text: this.count < MAX_LISTED ? text : '',
        };
        entry.count++;
        this.found.set(secret, entry);
      }
      return text;
    });
  }

  mask<Value>(value: Value): Value {
    // The first pass has shown that the second would change nothing.
    if (this.found.size === 0) return value;
    return mapTexts(value, (text) => this.maskText(text)) as Value;
  }

  list(): MaskedSecret[] {
    return [...this.found].slice(0, MAX_LISTED).map(([secret, { text, ...entry }]) => {
      // Masked before it is cut, since half of a neighbouring secret would match no rule.
      const at = text.indexOf(secret);
      const before = this.maskText(text.slice(Math.max(0, at - 20_000), at)).slice(-CONTEXT_CHARS);
      const after = this.maskText(text.slice(at + secret.length, at + secret.length + 20_000)).slice(
        0,
        CONTEXT_CHARS,
      );
      const context = `${before.split('\n').at(-1)}[masked ${entry.kind}]${after.split('\n')[0]}`;
      return { ...entry, context: context.toWellFormed() };
    });
  }

  private maskText(text: string): string {
    this.known ??= [...this.ownKeys, ...[...this.found.keys()].slice(0, MAX_LISTED)].filter(
      (secret) => secret.length >= SHORTEST_SECRET,
    );
    return maskSecrets(text, this.known).text;
  }
}

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return value.length < SHORTEST_SECRET ? value : change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, mapTexts(field, change)]));
}
