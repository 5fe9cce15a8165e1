import type { BlockPreview } from '../../../shared/api/calls/session';
import { oneLine, withShortPaths } from '../../ui/visible-text';
import { parseExact } from '../exact-json';

type Fields = [name: string, value: string][];

function parseFields(text: string): Fields | null {
  if (!text.trimStart().startsWith('{')) return null;
  try {
    return Object.entries(parseExact(text) as object).map(([name, field]) => [
      name,
      typeof field === 'string' ? field : JSON.stringify(field),
    ]);
  } catch {
    return null;
  }
}

/** A string, with its closing quote if it has one, or a mark of structure. */
const JSON_TOKEN = /"(?:[^"\\]|\\(?:u.{4}|[^u]))*("?)|[[\]{},]/g;

/** The fields of JSON that is cut short: up to the cut if that lies in a text, or else to the last comma. */
function fieldsBeforeCut(text: string): Fields | null {
  let closers = '';
  let toLastComma = '';
  for (const { 0: token, 1: quote, index } of text.matchAll(JSON_TOKEN)) {
    if (quote === '') {
      const toCut = `${text.slice(0, index + token.length)}…"${closers}`;
      return parseFields(toCut) ?? parseFields(toLastComma);
    }
    if (token === ',') toLastComma = text.slice(0, index) + closers;
    else if (token === '{' || token === '[') closers = (token === '{' ? '}' : ']') + closers;
    else if (token === '}' || token === ']') closers = closers.slice(1);
  }
  return parseFields(toLastComma);
}

const isSwitch = ([, value]: Fields[number]): boolean => /^(true|false|null)$/.test(value);

/** The first argument bare, as it usually says what the call is about, then the others by name, and switches last. */
export function argumentsLine({ text, length }: Pick<BlockPreview, 'text' | 'length'>): string {
  // Broken JSON that the model itself wrote is shown as it is.
  const fields = text.length < length ? fieldsBeforeCut(text) : parseFields(text);
  const line = fields
    ?.toSorted((a, b) => Number(isSwitch(a)) - Number(isSwitch(b)))
    .map((field, index) => (index === 0 && !isSwitch(field) ? field[1] : field.join(': ')))
    .join(' · ');
  return withShortPaths(oneLine(line ?? text, 400));
}

/** One argument to a line, with strings unescaped, so that a command or a patch reads as written. */
export function argumentsText(text: string): string {
  const fields = parseFields(text);
  if (!fields?.length) return text;
  return fields
    .map(([name, value]) =>
      value.includes('\n') ? `${name}:\n  ${value.replaceAll('\n', '\n  ')}` : `${name}: ${value}`,
    )
    .join('\n');
}
