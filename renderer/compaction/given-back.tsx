import type { ReactNode } from 'react';
import { type GivenNote, markOf } from '../../shared/model/given-back';
import { usePacedCall } from '../app/calls';
import type { SessionProps } from '../app/feature';
import { useSelectedStep } from '../session/selection';
import { CodeBlock, plural, Section } from '../ui';
import type { Cut } from './kept';
import { StepLink } from './step-link';

function useGivenNotes(id: string, step: number): GivenNote[] {
  return usePacedCall('session.givenBack', { id, step }).data ?? [];
}

/** In the inspector. */
export function GivenAtStep(props: SessionProps): ReactNode {
  const step = useSelectedStep(props);
  const notes = useGivenNotes(props.session.id, step).filter(({ afterStep }) => afterStep === step);
  return notes.length === 0 ? null : (
    <Section title="Given back">
      <CodeBlock text={notes.map(({ text }) => text).join('\n\n')} />
    </Section>
  );
}

export function GivenAfterCut({ id, step }: Cut): ReactNode {
  const notes = useGivenNotes(id, step).filter(({ compactionStep }) => compactionStep === step);
  return notes.length === 0 ? null : (
    <Section title="Given back">
      {notes.map((note) => (
        <div key={`${note.afterStep} ${note.text}`} className="stack">
          <p>
            The agent got {plural(markOf(note).items, 'item')} back at <StepLink step={note.afterStep} />.
            What this note holds counts as kept.
          </p>
          <details>
            <summary className="link">Show the note</summary>
            <CodeBlock text={note.text} />
          </details>
        </div>
      ))}
    </Section>
  );
}
