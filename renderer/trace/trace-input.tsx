import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { MAX_TRACE_CHARS } from '../../shared/model/trace';
import { useParam } from '../app/router';
import { SearchInput } from '../ui';
import { startTrace, TRACE_INPUT_ID, TRACE_PARAM } from './state';

/** A trace reads the whole session, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 300;

export function TraceInput(): ReactNode {
  const [traced] = useParam(TRACE_PARAM);
  const [draft, setDraft] = useState<string | null>(null);
  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => startTrace(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  function finish(): void {
    if (draft !== null) startTrace(draft);
    setDraft(null);
  }
  function leaveOnEnter(event: KeyboardEvent<HTMLInputElement>): void {
    if (event.key === 'Enter' && !event.nativeEvent.isComposing) event.currentTarget.blur();
  }
  return (
    <SearchInput
      id={TRACE_INPUT_ID}
      className="trace-input"
      label="Trace a phrase"
      maxLength={MAX_TRACE_CHARS}
      value={draft ?? traced ?? ''}
      onChange={setDraft}
      onKeyDown={leaveOnEnter}
      onBlur={finish}
    />
  );
}
