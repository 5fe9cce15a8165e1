import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { MAX_QUERY_LENGTH } from '../../../shared/model/search';
import { useHotkeys } from '../../app/hotkeys';
import { useParam } from '../../app/router';
import { formatCount, IconButton, SearchInput } from '../../ui';
import { FIND_PARAM, useFindState } from './state';
import type { Find } from './use-find';

function countOf({ text, matches, more, index, error }: Find): string {
  if (error) return error.message;
  if (!matches) return text === '' ? '' : 'Finding…';
  if (matches.length === 0) return 'No matches';
  const total = `${formatCount(matches.length)}${more ? '+' : ''}`;
  return index < 0 ? `${total} found` : `${formatCount(index + 1)} of ${total}`;
}

export function FindBar({ find, isWindow }: { find: Find; isWindow: boolean }): ReactNode {
  const [text, setText] = useParam(FIND_PARAM);
  const input = useRef<HTMLInputElement>(null);
  const wantsFocus = useFindState((state) => state.wantsFocus);
  useEffect(() => {
    if (!wantsFocus) return;
    input.current?.select();
    useFindState.setState({ wantsFocus: false });
  }, [wantsFocus]);
  useHotkeys('Find', [
    { keys: ['mod+g', 'F3'], label: 'Next match', run: () => find.move(1) },
    { keys: ['mod+shift+g', 'shift+F3'], label: 'Previous match', run: () => find.move(-1) },
    { keys: 'Escape', label: 'Close the find bar', run: () => setText(null) },
  ]);
  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || !['Enter', 'F3', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Escape') setText(null);
    else find.move(event.shiftKey ? -1 : 1);
  }
  const disabled = !find.matches?.length;
  return (
    <search className="find-bar">
      <SearchInput
        ref={input}
        label={isWindow ? 'Find in this window' : 'Find in this session'}
        maxLength={MAX_QUERY_LENGTH}
        value={text ?? ''}
        onChange={setText}
        onKeyDown={onKeyDown}
      />
      <span className="muted small number truncate find-count" role="status">
        {countOf(find)}
      </span>
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        keys="mod+shift+g"
        disabled={disabled}
        onClick={() => find.move(-1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next match"
        keys="mod+g"
        disabled={disabled}
        onClick={() => find.move(1)}
      />
      <IconButton icon={X} label="Close the find bar" keys="Escape" onClick={() => setText(null)} />
    </search>
  );
}
