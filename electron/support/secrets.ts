import { rules as presetRules } from '@secretlint/secretlint-rule-preset-recommend';

export interface FoundSecret {
  /** Such as `github` or `privatekey`. */
  kind: string;
  /** Offsets into the text as it was given, in UTF-16 units; the end is excluded. */
  start: number;
  end: number;
}

export interface MaskedText {
  text: string;
  /** In order, and never overlapping. */
  secrets: FoundSecret[];
}

/** Scanning in chunks bounds what any pattern can cost. They overlap by more than the longest secret. */
const CHUNK_CHARS = 256 * 1024;
const OVERLAP_CHARS = 16 * 1024;

/** Shapes that are common in agent logs and that the preset leaves out. Group 1 is the secret. */
const EXTRA_PATTERNS: Record<string, RegExp> = {
  'api-key': /\b(sk-(?=[\w-]{0,40}\d)[\w-]{32,256}|[sr]k_live_\w{24,128}|AIza[\w-]{35})/dg,
  jwt: /(?<![\w-])(eyJ[\w-]{10,2048}\.eyJ[\w-]{10,8192}\.[\w-]{10,2048})/dg,
  bearer: /\bBearer ((?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{20,4096})/dg,
  assignment:
    /(?:API_?KEY|TOKEN|SECRET|PASSWORD|_authToken)["']? {0,3}[=:] {0,3}["']?((?=[\w+/=.-]{0,40}\d)[\w+/=.-]{16,512})/dg,
};

/** `known` are values to mask wherever they stand, whatever they look like. */
export function maskSecrets(text: string, known: readonly string[] = []): MaskedText {
  const secrets = findSecrets(text, known);
  let masked = '';
  let position = 0;
  for (const { kind, start, end } of secrets) {
    masked += `${text.slice(position, start)}[masked ${kind}]`;
    position = end;
  }
  return { text: masked + text.slice(position), secrets };
}

/** Masks every string of a JSON value by itself, so that the result is still valid JSON. */
export function maskSecretsIn(value: unknown, known: readonly string[] = []): unknown {
  if (typeof value === 'string') return maskSecrets(value, known).text;
  if (Array.isArray(value)) return value.map((item) => maskSecretsIn(item, known));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      maskSecrets(name, known).text,
      maskField(name, field, known),
    ]),
  );
}

/** Some values are secrets only by the name before them. */
function maskField(name: string, field: unknown, known: readonly string[]): unknown {
  if (typeof field !== 'string' || !/^\w+$/.test(name)) return maskSecretsIn(field, known);
  const masked = maskSecrets(`${name}=${field}`, known).text;
  return masked.startsWith(`${name}=`) ? masked.slice(name.length + 1) : maskSecretsIn(field, known);
}

export function findSecrets(text: string, known: readonly string[] = []): FoundSecret[] {
  const found: FoundSecret[] = [];
  for (let offset = 0; offset < text.length; offset += CHUNK_CHARS) {
    // Logs hold JSON inside JSON, where the `n` of `\n` would hide the start of a token.
    const chunk = text.slice(offset, offset + CHUNK_CHARS + OVERLAP_CHARS).replace(/\\[nrt"]/g, '  ');
    for (const { kind, start, end } of [...scanWithPreset(chunk), ...scanWithExtras(chunk)]) {
      found.push({ kind, start: offset + start, end: offset + end });
    }
  }
  for (const value of known.filter(Boolean)) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
      found.push({ kind: 'api-key', start, end: start + value.length });
    }
  }
  return mergeOverlaps(found);
}

function* scanWithExtras(chunk: string): Generator<FoundSecret> {
  for (const [kind, pattern] of Object.entries(EXTRA_PATTERNS)) {
    for (const match of chunk.matchAll(pattern)) {
      const [start, end] = match.indices?.[1] ?? [0, 0];
      yield { kind, start, end };
    }
  }
}

interface Report {
  /** The values that the rule would quote in its message. */
  message: Record<string, unknown> | undefined;
  range: [number, number];
}

interface Scanner {
  create(context: object, options: object): { file?(source: object): unknown };
}

const RULE_PREFIX = '@secretlint/secretlint-rule-';
let reports: (Report & { kind: string })[] = [];

/**
 * The rules are driven directly: secretlint's own runner is asynchronous, and keeps profiler marks
 * for every text for ever. The comment filter is left out, since a log must not turn masking off.
 */
const scanners = presetRules
  .filter((rule) => rule.meta.id !== `${RULE_PREFIX}filter-comments`)
  .map((rule) => {
    const kind = rule.meta.id.replace(RULE_PREFIX, '');
    const context = {
      createTranslator: () => (_id: string, values: Report['message']) => values,
      report: (report: Report) => reports.push({ ...report, kind }),
    };
    return (rule as Scanner).create(context, {});
  });

function scanWithPreset(chunk: string): FoundSecret[] {
  reports = [];
  for (const scanner of scanners) scanner.file?.({ content: chunk, filePath: '', ext: '' });
  return reports.map(({ kind, message, range: [from, to] }) => {
    // Some rules give the secret's length, but the start of the text that leads up to it.
    const quoted = Object.values(message ?? {}).find((v) => typeof v === 'string' && v.length === to - from);
    const start = typeof quoted === 'string' ? Math.max(from, chunk.indexOf(quoted, from)) : from;
    return { kind, start, end: start + to - from };
  });
}

function mergeOverlaps(found: FoundSecret[]): FoundSecret[] {
  const merged: FoundSecret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else merged.push(secret);
  }
  return merged;
}
