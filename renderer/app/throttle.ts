/**
 * Gives a function that asks for `run`: soon if the last run is `pauseMs` ago, or else once it is.
 * Requests that come meanwhile share that run, so the last is never lost.
 */
export function throttled(run: () => void): (pauseMs: number) => void {
  let ranAt = Number.NEGATIVE_INFINITY;
  let isScheduled = false;
  return (pauseMs) => {
    if (isScheduled) return;
    isScheduled = true;
    setTimeout(
      () => {
        isScheduled = false;
        ranAt = performance.now();
        run();
      },
      Math.max(0, ranAt + pauseMs - performance.now()),
    );
  };
}
