import type { StepMoves } from '../../store/rederive/step-links';
import type { SessionReader } from '../../store/session-reader';
import type { StepRecord } from '../../store/step-records';
import { append, groupedBy } from '../../support/lists';

export interface StepsOfLog {
  reader: SessionReader;
  records: StepRecord[];
}

/**
 * Where each step of a session went when its log was read again. A step is known by the record that it was
 * read from. One that is no longer a step goes to where the step before it went.
 */
export function stepMoves(before: StepsOfLog, after: StepsOfLog): StepMoves {
  const [oldAt, newAt] = [stepsByOffset(before.records), stepsByOffset(after.records)];
  const [oldLooks, newLooks] = [looksOf(before.reader), looksOf(after.reader)];
  const targets = new Map<number, number>();
  const taken = new Set<number>();
  const pair = (step: number, target: number): void => {
    if (!targets.has(step)) targets.set(step, target);
    taken.add(target);
  };
  const pairByLook = (steps: Iterable<number>, candidates: Iterable<number>): void => {
    const byLook = groupedBy([...candidates].reverse(), (candidate) => newLooks[candidate]);
    for (const step of steps) {
      const target = byLook.get(oldLooks[step])?.pop();
      if (target !== undefined) pair(step, target);
    }
  };

  for (const [offset, steps] of oldAt) {
    const candidates = newAt.get(offset) ?? [];
    if (candidates.length === 1 || candidates.length === steps.length)
      for (const [index, step] of steps.entries()) pair(step, candidates[index] ?? (candidates[0] as number));
    else pairByLook(steps, candidates);
  }
  // A fix can also change which part of a record a step points at, or split a step in several.
  pairByLook(
    [...oldLooks.keys()].filter((step) => !targets.has(step)),
    [...newLooks.keys()].filter((step) => !taken.has(step)),
  );
  for (const { step, offset } of before.records) {
    const first = newAt.get(offset)?.[0];
    if (first !== undefined && oldAt.get(offset)?.length === 1) pair(step, first);
  }

  const moves: StepMoves = [];
  let target = 0;
  for (const step of oldLooks.keys()) {
    target = targets.get(step) ?? target;
    if (target - step !== (moves.at(-1)?.[1] ?? 0)) moves.push([step, target - step]);
  }
  return moves;
}

function stepsByOffset(records: StepRecord[]): Map<number, number[]> {
  const steps = new Map<number, number[]>();
  for (const { offset, step } of records) append(steps, offset, step);
  return steps;
}

/** Tells steps apart without reading their texts. */
function looksOf(reader: SessionReader): string[] {
  return Array.from(reader.stepInfos(), ({ type, time, blocks }) => `${type} ${time} ${blocks[0]?.length}`);
}
