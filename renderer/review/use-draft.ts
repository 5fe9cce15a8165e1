import { useRef, useState } from 'react';
import { MemscopeError } from '../../shared/model/errors';
import type { Review } from '../../shared/model/review';
import { call } from '../app/calls';
import { toastError } from '../ui';

export interface Draft {
  text: string;
  isEdited: boolean;
  setText(text: string): void;
  /** Resolves once the store has the latest text. */
  saved(): Promise<void>;
}

/** The summary as it is being edited. Every change goes to the store, one call at a time. */
export function useDraft({ id: reviewId, proposal, draft }: Review): Draft {
  const { version } = proposal;
  const [typed, setTyped] = useState<{ version: number; text: string } | null>(null);
  const unsaved = useRef<typeof typed>(null);
  const saving = useRef(Promise.resolve());

  async function save(): Promise<void> {
    const latest = unsaved.current;
    unsaved.current = null;
    try {
      if (latest) await call('review.saveDraft', { reviewId, ...latest });
    } catch (error) {
      // The review has moved on, which the screen is about to show.
      if (!(error instanceof MemscopeError && error.kind === 'conflict')) toastError(error);
    }
  }

  const proposed = proposal.summary ?? '';
  const text = typed?.version === version ? typed.text : (draft ?? proposed);
  return {
    text,
    isEdited: text !== proposed,
    setText(next) {
      unsaved.current = { version, text: next };
      setTyped(unsaved.current);
      saving.current = saving.current.then(save);
    },
    saved: () => saving.current,
  };
}
