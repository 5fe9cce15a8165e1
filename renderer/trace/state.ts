import type { TraceState } from '../../shared/model/trace';
import { setParam } from '../app/router';
import type { Tone } from '../ui';

export const TRACE_PARAM = 'trace';
export const TRACE_INPUT_ID = 'trace-phrase';

export const TRACE_TONES: Record<TraceState, Tone> = {
  verbatim: 'success',
  summary: 'accent',
  gone: 'danger',
  unknown: 'neutral',
};

/** The phrase lives in the URL, so that a trace can be linked to. An empty one ends the trace. */
export function startTrace(phrase: string): void {
  setParam(TRACE_PARAM, phrase.trim() === '' ? null : phrase);
}

export function focusTraceInput(): void {
  // After a closing palette has given the focus back.
  setTimeout(() => document.getElementById(TRACE_INPUT_ID)?.focus());
}
