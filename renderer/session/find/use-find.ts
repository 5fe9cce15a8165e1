import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import type { FindMatch } from '../../../shared/model/search';
import { presenceIn } from '../../../shared/model/window';
import { setStep, useParam } from '../../app/router';
import { useSettled } from '../../ui';
import { selectStep, type TranscriptTabProps } from '../selection';
import { openBlock } from '../transcript/folds';
import { FIND_PARAM, useFindState } from './state';
import { useMatches } from './use-matches';

export interface Find {
  /** What is being found: empty for nothing. */
  text: string;
  /** Null until the first is known. */
  matches: FindMatch[] | null;
  more: boolean;
  /** Of the current match, or -1 while the selected step has none. */
  index: number;
  /** Rises with each move, also one that comes round to the same match. */
  moves: number;
  error: Error | null;
  move(by: 1 | -1): void;
}

function isSame(a: FindMatch, b: FindMatch | null): boolean {
  return a.step === b?.step && a.block === b.block && a.offset === b.offset;
}

/** With `isWindow`, it finds only what the model saw, and leaves the cursor where it is. */
export function useFind({ session, window, selected }: TranscriptTabProps, isWindow: boolean): Find {
  const typed = useParam(FIND_PARAM)[0]?.trim() ?? '';
  const settled = useSettled(typed);
  const text = typed === '' ? '' : settled;
  const [start, setStart] = useState({ text, fromStep: selected, isTyped: false });
  if (start.text !== text) setStart({ text, fromStep: selected, isTyped: true });
  const { found, isFinding, more, error } = useMatches(session, start.text, start.fromStep);

  const entries = isWindow ? window.data?.entries : undefined;
  const matches = useMemo(() => {
    const shown = found.filter(({ step }) => !entries || presenceIn(entries, step) === 'present');
    return shown.length === 0 && isFinding ? null : shown;
  }, [found, entries, isFinding]);
  const all = matches ?? [];
  const picked = useFindState((state) => state.current);
  const index = picked?.step === selected ? all.findIndex((match) => isSame(match, picked)) : -1;
  const [moves, setMoves] = useState(0);

  function show(match: FindMatch | undefined): void {
    useFindState.setState({ current: match ?? null });
    if (!match) return;
    openBlock(session.id, match.step, match.block);
    (isWindow ? selectStep : setStep)(match.step);
    setMoves((count) => count + 1);
  }
  function move(by: 1 | -1): void {
    if (index >= 0) show(all.at((index + by) % all.length));
    else if (by > 0) show(all.find(({ step }) => step >= selected) ?? all[0]);
    else show(all.findLast(({ step }) => step <= selected) ?? all.at(-1));
  }

  const answered = matches === null ? null : start;
  // Text that came with the address, from a search hit or another tab, does not move the cursor.
  const showNearest = useEffectEvent(() => {
    const nearest = all.find(({ step }) => step >= selected) ?? all[0];
    if (start.isTyped || nearest?.step === selected) show(nearest);
  });
  useEffect(() => {
    if (answered) showNearest();
    return () => useFindState.setState({ current: null });
  }, [answered]);

  return { text, matches, more, index, moves, error, move };
}
