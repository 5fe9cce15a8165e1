import { type ReactNode, useEffect, useState } from 'react';
import {
  DERIVED_KINDS,
  type DeletionPlan,
  type Derived,
  type DerivedKind,
} from '../../shared/model/deletion';
import type { Session } from '../../shared/model/session';
import { call, refresh, useCall } from '../app/calls';
import { Checkbox, clip, Dialog, Loaded, plural, SafeText, sessionName, toast, toastError } from '../ui';
import { type Deletion, selectRow, useDeletion } from './row-actions';

const NOUNS: Record<DerivedKind, string> = {
  forks: 'fork',
  notes: 'note',
  procedures: 'procedure',
  pins: 'project pin',
};

function close(): void {
  useDeletion.setState({ asked: null });
}

export function DeleteDialogHost(): ReactNode {
  const { asked } = useDeletion();
  // Leaving the Library, as with Back, withdraws the question.
  useEffect(() => close, []);
  return asked && <DeleteDialog key={asked.session.id} {...asked} />;
}

function DeleteDialog({ session, heir }: Deletion): ReactNode {
  const query = useCall('library.planDeletion', { id: session.id });
  const [alsoDelete, setAlsoDelete] = useState<DerivedKind[]>([]);
  const name = clip(sessionName(session), 80);

  function erase(): void {
    close();
    selectRow(heir);
    void call('library.delete', { id: session.id, alsoDelete })
      .then(() => toast(`“${name}” is erased.`), toastError)
      .finally(() => refresh());
  }

  const action = { label: 'Delete', variant: 'danger', disabled: !query.data, onClick: erase } as const;
  return (
    <Dialog title="Delete this session?" width={520} onClose={close} action={action}>
      <Loaded query={query}>
        {(plan) => (
          <>
            <div>
              “{name}”{alongWith(plan)} will be erased from Memscope’s store. {aftermath(session)}
            </div>
            <DerivedChoices derived={plan.derived} chosen={alsoDelete} onChange={setAlsoDelete} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

interface ChoicesProps {
  derived: Derived;
  chosen: DerivedKind[];
  onChange(chosen: DerivedKind[]): void;
}

function DerivedChoices({ derived, chosen, onChange }: ChoicesProps): ReactNode {
  const offered = DERIVED_KINDS.filter((kind) => derived[kind].length > 0);
  if (offered.length === 0) return null;
  const names = namesOf(derived);
  return (
    <>
      <div className="muted">
        These came from it and may hold some of its text. They stay unless you tick them.
      </div>
      {offered.map((kind) => (
        <div key={kind}>
          <Checkbox
            label={`Also delete ${plural(names[kind].length, NOUNS[kind])}`}
            checked={chosen.includes(kind)}
            onChange={(checked) => onChange(checked ? [...chosen, kind] : chosen.filter((it) => it !== kind))}
          />
          <ul className="derived-list muted small">
            {names[kind].map(([key, name]) => (
              <SafeText as="li" key={key} className="truncate" title={name} text={name} />
            ))}
          </ul>
        </div>
      ))}
    </>
  );
}

function namesOf({
  forks,
  notes,
  procedures,
  pins,
}: Derived): Record<DerivedKind, [key: string | number, name: string][]> {
  return {
    forks: forks.map(({ id, title, relation }) => [
      id,
      `${relation === 'continuation' ? 'Continuation: ' : ''}${title ?? id}`,
    ]),
    notes: notes.map(({ id, content }) => [id, content]),
    procedures: procedures.map(({ filename, shared }) => [
      filename,
      `${filename}${shared ? ' (also learned elsewhere)' : ''}`,
    ]),
    pins: pins.map(({ id, text }) => [id, text]),
  };
}

function alongWith({ subagents, replays }: DeletionPlan): string {
  const parts = [
    subagents.length > 0 && plural(subagents.length, 'subagent'),
    replays > 0 && plural(replays, 'replay'),
  ].filter(Boolean);
  return parts.length > 0 ? `, with ${parts.join(' and ')},` : '';
}

function aftermath({ origin }: Session): string {
  return origin === 'imported'
    ? 'The agent’s own files stay as they are, and it comes back only if you open them again.'
    : 'This cannot be undone.';
}
