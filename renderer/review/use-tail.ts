import { useEffect, useEffectEvent, useState } from 'react';
import type { Review } from '../../shared/model/review';

/** A run of key presses asks for one new summary, and not one each. */
const SETTLE_MS = 600;

export interface Tail {
  /** Where the kept tail begins, or is about to. */
  from: number | null;
  /** It was moved, and the new proposal has yet to be asked for. */
  isSettling: boolean;
  move(step: number): void;
}

export function useTail({ proposal, verdict }: Review, ask: (tailFrom: number) => Promise<void>): Tail {
  const [wanted, setWanted] = useState<number | null>(null);
  const settle = useEffectEvent(async (step: number) => {
    if (step !== proposal.tailFrom) await ask(step);
    setWanted(null);
  });
  useEffect(() => {
    if (wanted === null) return;
    const timer = setTimeout(() => void settle(wanted), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [wanted]);
  const asked = verdict?.action === 'regenerate' ? verdict.tailFrom : undefined;
  return { from: wanted ?? asked ?? proposal.tailFrom, isSettling: wanted !== null, move: setWanted };
}
