import { ANCHOR_ESTIMATE, ANCHOR_RECORDED, cell, ESTIMATE, type Row } from './rows';

/**
 * Fits `scale` in recorded ≈ overhead + scale × estimate by least squares over the growth between
 * neighbouring calls of an epoch, in which the overhead cancels out.
 */
export interface Calibration {
  sumXX: number;
  sumXY: number;
  /** The last call that is in the sums. */
  throughStep: number;
}

/** Growth outside these ratios is no error of the estimator: something unlogged came or went. */
const MIN_RATIO = 0.5;
const MAX_RATIO = 2.5;
/** Pulls a session with little evidence towards 1, as one exact growth of 300 tokens would. */
const PRIOR = 300 ** 2;

export function noCalibration(): Calibration {
  return { sumXX: 0, sumXY: 0, throughStep: -1 };
}

export function observeGrowth(
  calibration: Calibration,
  step: number,
  estimated: number,
  recorded: number,
): void {
  if (step <= calibration.throughStep) return;
  calibration.throughStep = step;
  if (estimated <= 0 || recorded < estimated * MIN_RATIO || recorded > estimated * MAX_RATIO) return;
  calibration.sumXX += estimated * estimated;
  calibration.sumXY += estimated * recorded;
}

export function fittedScale({ sumXX, sumXY }: Calibration): number {
  return Math.round((1000 * (sumXY + PRIOR)) / (sumXX + PRIOR)) / 1000;
}

export interface CalibratedSize {
  /** The session's scale, lowered where the logged content alone would exceed the recorded size. */
  scale: number;
  unlogged: number | null;
  total: number;
}

/** The size that starts at `column` of a row. */
export function calibrate(row: Row, column: number, sessionScale: number): CalibratedSize {
  const estimate = cell(row, column + ESTIMATE);
  const recorded = cell(row, column + ANCHOR_RECORDED);
  if (recorded === 0)
    return { scale: sessionScale, unlogged: null, total: Math.round(estimate * sessionScale) };
  const estimateAtCall = cell(row, column + ANCHOR_ESTIMATE);
  const scale = Math.min(sessionScale, recorded / estimateAtCall);
  const unlogged = Math.max(0, Math.round(recorded - scale * estimateAtCall));
  return { scale, unlogged, total: unlogged + Math.round(estimate * scale) };
}
