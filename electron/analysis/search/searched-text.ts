import { type Block, blockText } from '../../../shared/model/content';

type Searched = Pick<Block, 'kind' | 'tool' | 'text'>;

const JSON_ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/g;

function isJson({ kind, text }: Searched): boolean {
  return kind === 'tool-call' && /^\s*[{[]/.test(text);
}

/** A block as a person reads it: a tool call's arguments have their quotes and line breaks unescaped. */
export function searchedText(block: Searched): string {
  if (!isJson(block)) return blockText(block);
  return blockText({ ...block, text: block.text.replace(JSON_ESCAPE, (code) => JSON.parse(`"${code}"`)) });
}

/** Turns rising offsets in `searchedText` into offsets in the block's own text. */
export function ownOffsets(block: Searched, offsets: number[]): number[] {
  const escapes = (isJson(block) ? block.text : '').matchAll(JSON_ESCAPE);
  let next = escapes.next().value;
  let shift = -blockText({ ...block, text: '' }).length;
  return offsets.map((offset) => {
    for (; next && next.index < offset + shift; next = escapes.next().value) shift += next[0].length - 1;
    return Math.max(0, offset + shift);
  });
}
