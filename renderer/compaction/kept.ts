import type { Opinion } from '../../shared/model/diagnosis';
import type { Job } from '../../shared/model/job';
import { createWindowState } from '../app/window-state';

/** One compaction of one session. */
export interface Cut {
  id: string;
  step: number;
}

/** What a person has done on a compaction's screen. Items of the note go by their first text. */
interface Kept {
  unticked: string[];
  edits: Record<string, string>;
  ownLines: string;
  opinion: Job<Opinion> | null;
}

const UNTOUCHED: Kept = { unticked: [], edits: {}, ownLines: '', opinion: null };

const useAllKept = createWindowState<Record<string, Kept>>('compactions', {});

const keyOf = ({ id, step }: Cut): string => `${step} ${id}`;

export function useKept(cut: Cut): Kept {
  return useAllKept((all) => all[keyOf(cut)] ?? UNTOUCHED);
}

export function keep(cut: Cut, change: Partial<Kept>): void {
  useAllKept.setState((all) => ({ [keyOf(cut)]: { ...(all[keyOf(cut)] ?? UNTOUCHED), ...change } }));
}
