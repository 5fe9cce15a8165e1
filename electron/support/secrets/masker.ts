import type { Machine } from '../machine';
import { findCredentials } from './credentials';
import { cuedRules, type Rule } from './cues';
import { type FoundSecret, mergeOverlaps } from './found';
import { findListedValues } from './lists';
import { findNamedValues } from './named-values';
import { endsInsideKey, findKeyLines, findPrivateKeys } from './private-keys';
import { Repeats } from './repeats';
import { findShapes } from './shapes';
import { classOfName, looksRandom } from './words';

export interface MaskedText {
  text: string;
  /** In order, and never overlapping. */
  secrets: FoundSecret[];
}

/** How much of two neighbouring texts is read as one, for a secret that is split between them. */
const SEAM_CHARS = 200;
/** Local servers take any word as a key, and masking a word would garble the text. */
const SHORTEST_REAL_KEY = 12;

/**
 * Masks in two passes, because a secret that a rule knows only by its name (`TOKEN=…`) often stands
 * bare elsewhere, also earlier: `learn` everything first, and then `mask` hides each one wherever it is.
 */
export class Masker {
  private readonly repeats = new Repeats();
  private lastEnding = '';
  private hasCutKey = false;

  /** `known` are values to mask wherever they stand, whatever they look like. */
  constructor(known: readonly string[] = []) {
    for (const value of known) this.repeats.add(value, 'api-key');
  }

  /** Texts that follow each other in a conversation should be learned in that order. */
  learn(text: string): FoundSecret[] {
    return this.remember(text, findByRules(text));
  }

  /** Learns the same at a fraction of the cost, from a text that is only read for what others may repeat. */
  skim(text: string): void {
    this.remember(text, findByRules(text, cuedRules));
  }

  private remember(text: string, within: FoundSecret[]): FoundSecret[] {
    if (!text) return [];
    const found = [...within, ...this.findAtSeam(text)];
    if (found.some(({ kind }) => kind === 'privatekey') && endsInsideKey(text)) this.hasCutKey = true;
    const all = this.hasCutKey ? found.concat(findKeyLines(withRealBreaks(text))) : found;
    for (const { kind, start, end } of all) {
      for (const part of partsOf(text.slice(start, end), kind)) this.repeats.add(part, kind);
    }
    this.lastEnding = text.slice(-SEAM_CHARS);
    return mergeOverlaps(all);
  }

  /** Learns every string of a JSON value. */
  learnIn(value: unknown): void {
    mapStrings(value, (text, lead) => {
      this.learn(lead ? lead + JSON.stringify(text).slice(1) : text);
      return text;
    });
  }

  find(text: string): FoundSecret[] {
    return mergeOverlaps([...findByRules(text), ...this.findRepeats(text)]);
  }

  /** All that `find` gives for a text in which `learn` found nothing, at a fraction of the cost. */
  findRepeats(text: string): FoundSecret[] {
    return this.repeats.find(text).filter(({ start }) => !text.endsWith('[masked ', start));
  }

  mask(text: string): string {
    return withMasks(text, this.find(text));
  }

  /** Masks every string of a JSON value by itself, so that the result is still valid JSON. */
  maskIn<Value>(value: Value): Value {
    return mapStrings(value, (text, lead) => {
      const isNamed =
        lead &&
        findByRules(`${lead}${JSON.stringify(text).slice(1)}`).some(({ start }) => start === lead.length);
      return isNamed ? '[masked assignment]' : this.mask(lead ? `${lead}${text}` : text).slice(lead.length);
    }) as Value;
  }

  /** The second half of a secret that began, or was named, at the end of the text before. */
  private *findAtSeam(text: string): Generator<FoundSecret> {
    const seam = this.lastEnding.length;
    if (!/(?:[:=] ?["']?|Bearer |[\w-]{4})$/.test(this.lastEnding.slice(-8))) return;
    const word = /^[^\s"']{6,}/.exec(text.slice(0, SEAM_CHARS))?.[0] ?? '';
    if (!/\d/.test(word) && !looksRandom(word)) return;
    const joined = this.lastEnding + text.slice(0, SEAM_CHARS);
    for (const { kind, start, end } of findByRules(joined)) {
      if (start > seam || end <= seam || /[/{[]/.test(word[0] ?? '')) continue;
      if (seam - start >= 8) this.repeats.add(joined.slice(start, seam), kind);
      this.repeats.add(joined.slice(start, end), kind);
      yield { kind, start: 0, end: end - seam };
    }
  }
}

/** For one text that stands alone. */
export function maskSecrets(text: string, known: readonly string[] = []): MaskedText {
  const masker = new Masker(known);
  masker.learn(text);
  const secrets = masker.find(text);
  return { text: withMasks(text, secrets), secrets };
}

/** For excerpts that were cut short before they are masked: the first half of a secret would match no rule. */
export function withoutCutWords(text: string): string {
  return text.replace(/[!-~]+…/g, '…');
}

/** The keys of this machine's user, which a log may hold in any shape. */
export function ownKeys(env: Machine['env']): string[] {
  return Object.entries(env)
    .flatMap(([name, value]) => (name.endsWith('_API_KEY') && value ? value.trim() : []))
    .filter((key) => key.length >= SHORTEST_REAL_KEY);
}

const RULES: [Rule, (text: string, raw: string) => Iterable<FoundSecret>][] = [
  ['keys', findPrivateKeys],
  ['shapes', findShapes],
  ['credentials', findCredentials],
  ['names', findNamedValues],
  ['names', findListedValues],
];

function findByRules(raw: string, choose?: (text: string) => Set<Rule>): FoundSecret[] {
  const text = withRealBreaks(raw);
  const chosen = choose?.(text);
  return RULES.flatMap(([rule, find]) => (chosen && !chosen.has(rule) ? [] : [...find(text, raw)]));
}

/** Logs hold JSON inside JSON, where the `n` of `\n` would hide the start of a word. Offsets stay the same. */
function withRealBreaks(text: string): string {
  return text
    .replace(/\\{1,8}[nrt]/g, (escaped) => (escaped.endsWith('t') ? ' ' : '\n').repeat(escaped.length))
    .replace(/(?:\p{Cc}|\\u001b)\[[\d;]{0,20}m/gu, (colour) => ' '.repeat(colour.length));
}

/** The pieces of a secret that may stand elsewhere by themselves. */
function partsOf(secret: string, kind: string): string[] {
  if (kind === 'privatekey')
    return (
      withRealBreaks(secret)
        .match(/[A-Za-z\d+/=]{16,}/g)
        ?.filter((line) => /[A-Z]/.test(line)) ?? []
    );
  if (kind === 'cookie') return secret.split(/;[^=;]{0,64}=?/).filter((value) => value.length >= 6);
  return [secret];
}

export function withMasks(text: string, secrets: readonly FoundSecret[]): string {
  let masked = '';
  let position = 0;
  for (const { kind, start, end } of secrets) {
    // A tool's arguments stay valid JSON where the secret was a number.
    const quote =
      /^\d+$/.test(text.slice(start, end)) && /[^\\]": ?$/.test(text.slice(Math.max(0, start - 4), start))
        ? '"'
        : '';
    masked += `${text.slice(position, start)}${quote}[masked ${kind}]${quote}`;
    position = end;
  }
  return masked + text.slice(position);
}

/** `lead` is the field's name as JSON writes it before a string, if that name can make it a secret. */
function mapStrings(value: unknown, change: (text: string, lead: string) => string, name = ''): unknown {
  if (typeof value === 'string') {
    const isTelling =
      /^[\w.-]{1,80}$/.test(name) && (classOfName(name) || /authorization|cookie/i.test(name));
    return change(value, isTelling ? `"${name}": "` : '');
  }
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      key.length < 20 ? key : change(key, ''),
      mapStrings(field, change, key),
    ]),
  );
}
