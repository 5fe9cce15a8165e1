import { closeSync, openSync, writeSync } from 'node:fs';
import type { Random } from '../../electron/support/random';

const NOUNS =
  'session config handler buffer parser cache index token window record stream worker queue schema client router commit branch target result'.split(
    ' ',
  );
const VERBS =
  'load parse check merge flush build read write resolve update create remove encode decode validate render'.split(
    ' ',
  );
const FILLERS =
  'the a then now so that because when before after with without should will can and but it this we'.split(
    ' ',
  );
const POOL_LINES = 20_000;
const WRITE_LENGTH = 1 << 20;

/** Made-up text with the texture of real logs: quotes, tabs, line breaks and a little non-ASCII. */
export class Prose {
  private readonly codeLines: string[];
  private readonly sentences: string[];
  private serial = 0;

  constructor(readonly random: Random) {
    this.codeLines = Array.from({ length: POOL_LINES }, () => this.codeLine());
    this.sentences = Array.from({ length: POOL_LINES }, () => this.sentence());
  }

  /** No two texts are equal: each starts with a serial number. */
  code(length: number): string {
    return this.fill(`// revision ${this.serial++}`, this.codeLines, '\n', length);
  }

  words(length: number): string {
    return this.fill(`Note ${this.serial++}.`, this.sentences, ' ', length);
  }

  /** Mostly short with a long tail, as the sizes of real messages are. */
  length(mean: number): number {
    return Math.round(20 + 4 * mean * this.random.fraction() ** 3);
  }

  path(): string {
    const { pick } = this.random;
    return `/srv/app/src/${pick(NOUNS)}/${pick(VERBS)}_${pick(NOUNS)}.go`;
  }

  identifier(): string {
    const noun = this.random.pick(NOUNS);
    return `${this.random.pick(VERBS)}${noun.charAt(0).toUpperCase()}${noun.slice(1)}`;
  }

  hex(digits: number): string {
    let text = '';
    while (text.length < digits) text += this.random.between(0, 0xfffffff).toString(16).padStart(7, '0');
    return text.slice(0, digits);
  }

  uuid(): string {
    return this.hex(32).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }

  base64(bytes: number): string {
    const words = Uint32Array.from({ length: Math.ceil(bytes / 4) }, () =>
      this.random.between(0, 0xffffffff),
    );
    return Buffer.from(words.buffer).toString('base64');
  }

  private fill(start: string, pool: string[], separator: string, length: number): string {
    let text = start;
    while (text.length < length) text += separator + this.random.pick(pool);
    return text;
  }

  private codeLine(): string {
    const { pick, between } = this.random;
    const body = pick([
      `${pick(NOUNS)}, err := ${this.identifier()}(ctx, ${pick(NOUNS)})`,
      `return fmt.Errorf("failed to ${pick(VERBS)} ${pick(NOUNS)}: %w", err)`,
      `if ${pick(NOUNS)}.${this.identifier()}() > ${between(0, 4096)} {`,
      `// ${this.sentence().replace(' —', '')}`,
      '}',
    ]);
    return '\t'.repeat(between(0, 3)) + body;
  }

  private sentence(): string {
    const { pick, between, chance } = this.random;
    const words = Array.from({ length: between(5, 14) }, () => pick(pick([NOUNS, VERBS, FILLERS, FILLERS])));
    return `${words.join(' ')}${chance(0.2) ? ` in \`${this.identifier()}\`` : ''}${chance(0.03) ? ' —' : '.'}`;
  }
}

export interface LogSize {
  bytes?: number;
  records?: number;
}

/** Writes JSON Lines until either size is reached. */
export function writeLog(path: string, records: Iterable<object>, size: LogSize): Required<LogSize> {
  const file = openSync(path, 'w');
  const written = { bytes: 0, records: 0 };
  let pending = '';
  for (const record of records) {
    const line = `${JSON.stringify(record)}\n`;
    pending += line;
    written.bytes += Buffer.byteLength(line);
    written.records++;
    if (written.bytes >= (size.bytes ?? Infinity) || written.records >= (size.records ?? Infinity)) break;
    if (pending.length < WRITE_LENGTH) continue;
    writeSync(file, pending);
    pending = '';
  }
  writeSync(file, pending);
  closeSync(file);
  return written;
}
