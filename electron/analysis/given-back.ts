import type { GivenNote } from '../../shared/model/given-back';
import { findGuidance, findNote } from '../../shared/model/restore-note';
import type { SessionView } from './session-view';

interface LoggedNote extends Omit<GivenNote, 'compactionStep'> {
  isBeforeCalls: boolean;
}

/** A hook adds the note before the next model call, or the one after. A person pastes it about as early. */
const CALLS_LOOKED_AT = 3;
const STEPS_LOOKED_AT = 60;
/** Gemini CLI adds a note to the next prompt or tool result. */
const CARRIERS = ['injected', 'system', 'prompt', 'tool-result'];

/**
 * Gives the notes that reached the agent after a summary: those that Memscope recorded, and those that only
 * the log shows, because a person pasted them or the log is read without the store.
 */
export function notesGivenAfter(view: SessionView): (compactionStep: number) => GivenNote[] {
  const records = view.givenBack();
  return (step) => {
    const logged = loggedNotes(view, step);
    const recorded = records
      .filter(({ compactionStep }) => compactionStep === step)
      .map(({ text, afterStep }) => {
        const copy = logged.shift();
        // Gemini CLI logs a note only after the model has had it once.
        const at = copy?.isBeforeCalls ? copy.afterStep : Math.min(afterStep, view.session.steps - 1);
        return { text, afterStep: at };
      });
    return [...recorded, ...logged].map(({ afterStep, text }) => ({ compactionStep: step, afterStep, text }));
  };
}

/** The notes after the latest summary at or before `step`, and after an earlier one whose note came only then. */
export function givenNotes(view: SessionView, step: number): GivenNote[] {
  const latest = view.compactions().findLast((one) => one.kind === 'summary' && one.step <= step);
  const late = view.givenBack().flatMap((one) => (one.afterStep === step ? (one.compactionStep ?? []) : []));
  return latest ? [...new Set([...late, latest.step])].flatMap(notesGivenAfter(view)) : [];
}

function loggedNotes(view: SessionView, compactionStep: number): LoggedNote[] {
  const notes: LoggedNote[] = [];
  let calls = 0;
  const end = Math.min(view.session.steps, compactionStep + STEPS_LOOKED_AT);
  // Claude Code logs what a hook adds as a part of the compaction itself.
  for (let step = compactionStep; step < end; step++) {
    const { type, sent, blocks, textOf } = view.lazyStep(step);
    if (step > compactionStep && type === 'compaction' && view.compactionAt(step)?.kind === 'summary') break;
    if (type === 'assistant' && ++calls === CALLS_LOOKED_AT) break;
    for (const [at, { kind, unreadable }] of blocks.entries()) {
      const mayHoldOne = sent && !unreadable && CARRIERS.includes(kind);
      const message = mayHoldOne ? textOf(at) : '';
      const text = findNote(message)?.note ?? findGuidance(message);
      if (text) notes.push({ afterStep: step, text, isBeforeCalls: calls === 0 });
    }
  }
  return notes;
}
