import { create } from 'zustand';

interface Folds {
  allOpen: boolean;
  /** The steps and blocks that the reader has flipped. Kept here, as rows come and go. */
  flipped: Record<string, boolean>;
}

export const useFolds = create<Folds>(() => ({ allOpen: false, flipped: {} }));

function flip(key: string): void {
  useFolds.setState(({ flipped }) => ({ flipped: { ...flipped, [key]: !flipped[key] } }));
}

export function toggleStep(sessionId: string, step: number): void {
  flip(`${step} ${sessionId}`);
}

export function setAllOpen(allOpen: boolean): void {
  useFolds.setState({ allOpen, flipped: {} });
}

export function useFold(
  sessionId: string,
  step: number,
  block: number,
): [isOpen: boolean, toggle: () => void] {
  const key = `${step}.${block} ${sessionId}`;
  const isOpen = useFolds(
    ({ allOpen, flipped }) =>
      (allOpen !== Boolean(flipped[`${step} ${sessionId}`])) !== Boolean(flipped[key]),
  );
  return [isOpen, () => flip(key)];
}
