import { create } from 'zustand';
import { setStep, useRoute } from '../app/router';

/** Within this reach most rows are on the page already, so following the cursor is cheap. */
const NEAR_STEPS = 8;
/** In frames and not in time, or one slow frame would pass for a rest and cause the next. */
const REST_FRAMES = 8;

/** Where a drag has taken the cursor, ahead of the route. */
const useDraggedStep = create<number | null>(() => null);
let restRequest = 0;

/**
 * Moves the cursor on the timeline at once, and the rest of the screen when the drag rests or ends:
 * a new screenful of transcript takes longer than a frame.
 */
export function scrubTo(step: number): void {
  cancelAnimationFrame(restRequest);
  if (Math.abs(step - (useRoute.getState().step ?? Number.NaN)) <= NEAR_STEPS) {
    useDraggedStep.setState(null);
    setStep(step);
    return;
  }
  useDraggedStep.setState(step);
  let framesLeft = REST_FRAMES;
  restRequest = requestAnimationFrame(function wait() {
    if (--framesLeft > 0) restRequest = requestAnimationFrame(wait);
    else endScrub();
  });
}

export function endScrub(): void {
  cancelAnimationFrame(restRequest);
  const step = useDraggedStep.getState();
  if (step === null) return;
  setStep(step);
  useDraggedStep.setState(null);
}

/** Drops a drag whose session is no longer on screen. */
export function cancelScrub(): void {
  cancelAnimationFrame(restRequest);
  useDraggedStep.setState(null);
}

export function useIsScrubbing(): boolean {
  return useDraggedStep((step) => step !== null);
}

export function useDraggedOr(step: number): number {
  return useDraggedStep() ?? step;
}
