import { Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Fact } from '../../shared/model/loss';
import { restoreNote } from '../../shared/model/restore-note';
import { Button, copyText, Dialog, TextArea, visibleText } from '../ui';

export function RestoreDialog({ facts, onClose }: { facts: Fact[]; onClose(): void }): ReactNode {
  // It is pasted into an agent's terminal, so it may hold nothing that its reader cannot see.
  const [note, setNote] = useState(() => visibleText(restoreNote(facts)));
  return (
    <Dialog
      title="Restore note"
      width={720}
      onClose={onClose}
      footer={
        <Button variant="primary" icon={Copy} onClick={() => void copyText(note)}>
          Copy
        </Button>
      }
    >
      <p className="muted">
        Paste this into the agent to give it the facts back. It is taken from the log, so read it first.
      </p>
      <TextArea
        className="mono restore-note"
        aria-label="The note"
        rows={16}
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
    </Dialog>
  );
}
