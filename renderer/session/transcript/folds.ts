import { createWindowState } from '../../app/window-state';

interface Folds {
  allOpen: boolean;
  /** The steps and blocks that the reader has flipped. Kept here, as rows come and go. */
  flipped: Record<string, boolean>;
}

export const useFolds = createWindowState<Folds>('folds', { allOpen: false, flipped: {} });

function flip(key: string): void {
  useFolds.setState(({ flipped }) => ({ flipped: { ...flipped, [key]: !flipped[key] } }));
}

export function toggleStep(sessionId: string, step: number): void {
  flip(`${step} ${sessionId}`);
}

export function setAllOpen(allOpen: boolean): void {
  useFolds.setState({ allOpen, flipped: {} });
}

function isBlockOpen({ allOpen, flipped }: Folds, sessionId: string, step: number, block: number): boolean {
  return (
    (allOpen !== Boolean(flipped[`${step} ${sessionId}`])) !==
    Boolean(flipped[blockKey(sessionId, step, block)])
  );
}

function blockKey(sessionId: string, step: number, block: number): string {
  return `${step}.${block} ${sessionId}`;
}

export function openBlock(sessionId: string, step: number, block: number): void {
  if (!isBlockOpen(useFolds.getState(), sessionId, step, block)) flip(blockKey(sessionId, step, block));
}

export function useFold(
  sessionId: string,
  step: number,
  block: number,
): [isOpen: boolean, toggle: () => void] {
  const isOpen = useFolds((folds) => isBlockOpen(folds, sessionId, step, block));
  return [isOpen, () => flip(blockKey(sessionId, step, block))];
}
