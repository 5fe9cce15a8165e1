import { oneLine, withShortPaths } from '../../ui/visible-text';
import { parseExact } from '../exact-json';

function parseFields(text: string): [name: string, value: string][] | null {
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

/** The first argument bare, as it usually says what the call is about, and then the others by name. */
export function argumentsLine(text: string): string {
  const fields = parseFields(text);
  const line = fields?.map(([name, value], index) => (index === 0 ? value : `${name}: ${value}`)).join(' · ');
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
