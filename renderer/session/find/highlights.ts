import { useEffect, useState } from 'react';
import { foldCase, patternOf, spansOf } from '../../../shared/model/text-match';
import { partOf } from '../transcript/block-text';
import type { Find } from './use-find';

/** The elements of a block that hold text from the log, and none of our own. */
const LOG_TEXT = '.long-list :is([data-findable], .markdown, .block-text > .pre)';
const MAX_RANGES_PER_ELEMENT = 2000;

/** Node by node: between two of them the log has Markdown's marks, so it has no match that spans them. */
function rangesIn(element: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const ranges: Range[] = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.matches('.hidden-character, .not-logged')) continue;
    for (const [start, end] of spansOf(pattern, foldCase(node.textContent ?? ''))) {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      if (ranges.push(range) === MAX_RANGES_PER_ELEMENT) return ranges;
    }
  }
  return ranges;
}

/** A long text scrolls in a box of its own, inside the transcript. */
function scrollWithinBlock(range: Range): void {
  const box = range.startContainer.parentElement?.closest('.block-code');
  if (!box) return;
  const [inner, outer] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    box.scrollTop += inner.top - outer.top - outer.height / 2;
}

/**
 * Paints the matches that are on the page, as rows come and go, and returns the current one. The browser's
 * highlights need no change to the elements, so they work inside Markdown.
 */
export function useHighlights({ text, matches, index, moves }: Find): Range | null {
  const [currentRange, setCurrentRange] = useState<Range | null>(null);
  const match = matches?.[index];
  const address = match ? `${match.step}.${match.block}` : null;
  const firstOnPage = matches?.findIndex(
    ({ step, block, offset }) =>
      step === match?.step && block === match.block && partOf(offset) === partOf(match.offset),
  );
  const nth = index - (firstOnPage ?? 0);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each move scrolls to its match again
  useEffect(() => {
    if (text === '') return;
    const pattern = patternOf(text);
    let scrolledIn: string | null | undefined;
    function paint(): void {
      const all = new Highlight();
      const inBlock: Range[] = [];
      for (const element of document.querySelectorAll(LOG_TEXT)) {
        const isCurrent = element.closest('.block')?.getAttribute('data-address') === address;
        for (const range of rangesIn(element, pattern)) {
          all.add(range);
          if (isCurrent && address) inBlock.push(range);
        }
      }
      const current = inBlock[nth] ?? inBlock.at(-1) ?? null;
      CSS.highlights.set('find', all);
      CSS.highlights.set('find-current', current ? new Highlight(current) : new Highlight());
      const holder = current?.startContainer.textContent;
      if (current && holder !== scrolledIn) scrollWithinBlock(current);
      scrolledIn = holder;
      setCurrentRange(current);
    }
    const observer = new MutationObserver(paint);
    const pane = document.querySelector('.find-bar')?.closest('.pane');
    if (pane) observer.observe(pane, { subtree: true, childList: true, characterData: true });
    paint();
    return () => {
      observer.disconnect();
      CSS.highlights.delete('find');
      CSS.highlights.delete('find-current');
      setCurrentRange(null);
    };
  }, [text, address, nth, moves]);
  return currentRange;
}
