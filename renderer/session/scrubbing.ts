import { useEffect, useState } from 'react';
import { create } from 'zustand';

/** Within this reach most rows are on the page already, so following the cursor is cheap. */
const NEAR_STEPS = 8;
/** In frames and not in time, or one slow frame would pass for a rest and cause the next. */
const REST_FRAMES = 8;

/** True while the cursor is being dragged along the timeline. */
export const useScrubbing = create<boolean>(() => false);

/**
 * The step that everything but the timeline shows. It waits for a fast drag to rest, since a new
 * screenful of transcript takes longer than a frame; the timeline previews each step meanwhile.
 */
export function useSettledStep(step: number): number {
  const isScrubbing = useScrubbing();
  const [settled, setSettled] = useState(step);
  const follows = !isScrubbing || Math.abs(step - settled) <= NEAR_STEPS;
  if (follows && settled !== step) setSettled(step);
  useEffect(() => {
    if (follows) return;
    let framesLeft = REST_FRAMES;
    let request = requestAnimationFrame(function wait() {
      if (--framesLeft > 0) request = requestAnimationFrame(wait);
      else setSettled(step);
    });
    return () => cancelAnimationFrame(request);
  }, [follows, step]);
  return follows ? step : settled;
}
