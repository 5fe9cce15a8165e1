import type { Compaction } from '../../shared/model/compaction';
import type { SessionProps } from '../app/feature';
import { useHotkeys } from '../app/hotkeys';
import { setStep, useRoute } from '../app/router';
import { lastAtOrBelow } from './bisect';

const LONG_STRIDE = 10;

export function compactionsAround(
  compactions: Compaction[],
  step: number,
): Record<'previous' | 'next', Compaction | undefined> {
  return {
    previous: compactions.findLast((compaction) => compaction.step < step),
    next: compactions.find((compaction) => compaction.step > step),
  };
}

export function compactionAt(compactions: Compaction[], step: number): Compaction | undefined {
  const nearest = compactions[lastAtOrBelow(compactions, step, (compaction) => compaction.step)];
  return nearest?.step === step ? nearest : undefined;
}

/** No call came between the two, so the fall from the call before to the call after is not this one's. */
export function sharesSizesWithNext(compactions: Compaction[], compaction: Compaction): boolean {
  const { step, tokensBefore, tokensAfter } = compaction;
  const { next } = compactionsAround(compactions, step);
  return tokensAfter !== null && next?.tokensAfter === tokensAfter && next.tokensBefore === tokensBefore;
}

export function useCursorKeys({ session, overview }: SessionProps): void {
  const last = Math.max(0, session.steps - 1);
  // Read from the route, as a held key can repeat between two renders.
  const current = (): number => Math.min(useRoute.getState().step ?? last, last);
  const move = (by: number) => (): void => setStep(Math.max(0, Math.min(last, current() + by)));
  const jump = (to: 'previous' | 'next') => (): void => {
    const compaction = compactionsAround(overview.compactions, current())[to];
    if (compaction) setStep(compaction.step);
  };
  useHotkeys('Cursor', [
    { keys: ['ArrowLeft', 'ArrowUp'], label: 'Previous step', run: move(-1) },
    { keys: ['ArrowRight', 'ArrowDown'], label: 'Next step', run: move(1) },
    { keys: 'shift+ArrowLeft', label: 'Ten steps back', run: move(-LONG_STRIDE) },
    { keys: 'shift+ArrowRight', label: 'Ten steps on', run: move(LONG_STRIDE) },
    { keys: '[', label: 'Previous compaction', run: jump('previous') },
    { keys: ']', label: 'Next compaction', run: jump('next') },
    { keys: 'Home', label: 'First step', run: () => setStep(0) },
    { keys: 'End', label: 'Follow the end', run: () => setStep(null) },
  ]);
}
