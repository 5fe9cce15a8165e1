import { useEffect, useState } from 'react';
import type { InputOf } from '../../shared/api/contract';
import { callQuery, queryClient } from '../app/calls';

const PAGE_STEPS = 64;
const SCREENFUL_STEPS = 24;

/** Steps are fetched in aligned pages, so that neighbouring rows share one call. */
export function pageOf(id: string, step: number): InputOf<'session.steps'> {
  return { id, fromStep: step - (step % PAGE_STEPS), count: PAGE_STEPS };
}

/** Trails `step` until the steps around it have arrived, so that a jump shows no empty rows. */
export function useArrivedStep(id: string, step: number, steps: number): number {
  const [asked, setAsked] = useState(step);
  const [arrived, setArrived] = useState(step);
  if (arrived === asked && asked !== step) setAsked(step);
  const before = Math.max(0, asked - SCREENFUL_STEPS);
  const after = Math.min(steps - 1, asked + SCREENFUL_STEPS);
  useEffect(() => {
    const pages = [before, after].map((near) =>
      queryClient.fetchQuery(callQuery('session.steps', pageOf(id, near))),
    );
    let isCurrent = true;
    void Promise.allSettled(pages).then(() => isCurrent && setArrived(asked));
    return () => {
      isCurrent = false;
    };
  }, [id, asked, before, after]);
  return arrived;
}
