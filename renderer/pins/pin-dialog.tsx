import { Pin } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { MAX_PIN_CHARS } from '../../shared/model/pins';
import { MAX_NOTE_CHARS } from '../../shared/model/restore-note';
import type { Session } from '../../shared/model/session';
import { useAction, useCall } from '../app/calls';
import { hrefOf } from '../app/router';
import { useUnsaved } from '../app/unsaved';
import {
  Dialog,
  Field,
  formatCount,
  lastPathPart,
  Notice,
  Segmented,
  TextArea,
  toast,
  visibleText,
} from '../ui';
import { PinList } from './pin-list';
import { closePins, type PinSeed } from './pinning';

const CROWDED_CHARS = 0.75 * MAX_NOTE_CHARS;

export function PinDialog({
  session: { id, project, origin },
  seed,
}: {
  session: Session;
  seed: PinSeed;
}): ReactNode {
  const [draft, setDraft] = useUnsaved(`pin ${JSON.stringify([id, seed.step, seed.text.slice(0, 100)])}`);
  const text = draft ?? seed.text;
  const [scope, setScope] = useState<'session' | 'project'>('session');
  const pins = useCall('pins.list', { sessionId: id }).data?.pins ?? [];
  const add = useAction('pins.add', { quiet: true });
  const excess = text.trim().length - MAX_PIN_CHARS;
  const canPin = text.trim() !== '' && excess <= 0 && !add.isPending;

  function pin(): void {
    if (!canPin) return;
    const onSuccess = (): void => {
      setDraft(null);
      closePins();
      toast(`Pinned for this ${scope}`);
    };
    add.mutate({ text, scope, sessionId: id, step: seed.step ?? undefined }, { onSuccess });
  }
  const action = { label: 'Pin', icon: Pin, disabled: !canPin, busy: add.isPending, onClick: pin };
  return (
    <Dialog title="Pins" width={600} onClose={closePins} action={action} closeLabel="Close">
      <p className="muted">
        A pin is kept word for word through every later compaction.
        {origin === 'imported' && (
          <>
            {' '}
            It is in the restore note, which a <a href={hrefOf({ screen: 'connect' })}>connected agent</a>{' '}
            gets by itself.
          </>
        )}
      </p>
      <Field
        label={seed.step === null ? 'Text to pin' : `Text to pin, from step ${seed.step}`}
        error={
          excess > 0
            ? `A pin can have ${formatCount(MAX_PIN_CHARS)} characters. Shorten this one by ${formatCount(excess)}.`
            : add.error?.message
        }
      >
        <TextArea
          rows={5}
          value={text}
          onChange={setDraft}
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && pin()}
        />
      </Field>
      <div className="row">
        <Segmented
          label="Where the pin holds"
          value={scope}
          onChange={(chosen: typeof scope) => setScope(chosen)}
          options={[
            { value: 'session', label: 'This session' },
            {
              value: 'project',
              label: project ? `Every session in ${visibleText(lastPathPart(project))}` : 'Its project',
              disabled: !project,
              title: visibleText(project ?? 'This session names no project.'),
            },
          ]}
        />
      </div>
      {pins.length > 0 && <h3>In force for this session</h3>}
      {pins.reduce((chars, one) => chars + one.text.length, 0) > CROWDED_CHARS && (
        <Notice tone="warning">
          A restore note holds {formatCount(MAX_NOTE_CHARS)} characters. These pins leave little room for
          anything else, and the latest may not fit.
        </Notice>
      )}
      <PinList pins={pins} />
    </Dialog>
  );
}
