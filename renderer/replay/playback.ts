import { type Query, useIsFetching } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState } from 'react';
import type { Run } from '../../shared/model/replay';
import { queryClient } from '../app/calls';
import { setStep, useRoute } from '../app/router';

/** In steps a second. At the last, the cursor keeps up with the recording itself. */
export const SPEEDS = [1, 10, 100, 1000, 10_000, Number.POSITIVE_INFINITY];
const TICK_MS = 50;
/** A new run plays at the slowest speed that takes no longer than this. */
const WATCHABLE_SECONDS = 100;

let runToPlay: string | null = null;

/** A run that was just started plays as it opens; one that is reopened waits. */
export function playOnOpen(id: string): void {
  runToPlay = id;
}

export interface Playback {
  step: number;
  lastStep: number;
  playing: boolean;
  speed: number;
  setSpeed(speed: number): void;
  toggle(): void;
  seek(step: number): void;
}

/** Moves the cursor over a recording, which may still be growing. A run ends at its violation, and so does play. */
export function usePlayback(run: Run): Playback {
  const lastStep = Math.max(0, run.steps - 1);
  const step = Math.min(useRoute((route) => route.step) ?? 0, lastStep);
  const [playing, setPlaying] = useState(runToPlay === run.id);
  const [chosenSpeed, setSpeed] = useState<number | null>(null);
  const speed =
    chosenSpeed ?? SPEEDS.find((one) => one > 1 && one * WATCHABLE_SECONDS >= (run.totalSteps ?? 0)) ?? 1;
  const isRecording = run.state === 'running';

  const advance = useEffectEvent((steps: number) => {
    const next = Math.min(lastStep, step + steps);
    if (next !== step) setStep(next);
    if (next === lastStep && !isRecording) setPlaying(false);
  });
  useEffect(() => {
    runToPlay = null;
    if (!playing) return;
    let since = performance.now();
    const timer = setInterval(() => {
      const due = Math.floor(((performance.now() - since) * speed) / 1000);
      if (!(due >= 1)) return;
      since = Number.isFinite(due) ? since + (due * 1000) / speed : performance.now();
      advance(due);
    }, TICK_MS);
    return () => clearInterval(timer);
  }, [playing, speed]);

  return {
    step,
    lastStep,
    playing,
    speed,
    setSpeed,
    toggle() {
      if (!playing && step === lastStep && !isRecording) setStep(0);
      setPlaying(!playing);
    },
    seek(to) {
      setPlaying(false);
      setStep(Math.max(0, Math.min(lastStep, Math.round(to))));
    },
  };
}

const ABOUT_A_STEP = {
  predicate: ({ queryKey: [, input] }: Query): boolean =>
    typeof input === 'object' && input !== null && 'step' in input,
};

/** Follows `step`, but only once the last one's answers are in: a fast cursor skips frames, and queues nothing. */
export function usePacedStep(step: number): number {
  const [paced, setPaced] = useState(step);
  const waiting = useIsFetching(ABOUT_A_STEP);
  useEffect(() => {
    if (waiting === 0 && queryClient.isFetching(ABOUT_A_STEP) === 0) setPaced(step);
  }, [step, waiting]);
  return paced;
}
