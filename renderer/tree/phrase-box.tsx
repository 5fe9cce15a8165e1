import { type ReactNode, useEffect, useState } from 'react';
import { MAX_PHRASE_LENGTH } from '../../shared/api/calls/tree';
import { useParam } from '../app/router';
import { SearchInput } from '../ui';

const TYPING_PAUSE_MS = 250;

/** The phrase being traced, which the URL holds. */
export function usePhrase(): string {
  return useParam('phrase')[0]?.slice(0, MAX_PHRASE_LENGTH) ?? '';
}

export function PhraseBox(): ReactNode {
  const [phrase, setPhrase] = useParam('phrase');
  const [draft, setDraft] = useState<string | null>(null);
  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => {
      setPhrase(draft || null);
      setDraft(null);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft, setPhrase]);
  return (
    <SearchInput
      label="Trace a phrase up the tree"
      style={{ width: 236 }}
      maxLength={MAX_PHRASE_LENGTH}
      value={draft ?? phrase ?? ''}
      onChange={setDraft}
    />
  );
}
