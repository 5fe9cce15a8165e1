import { type ReactNode, useState } from 'react';
import {
  LEARN_LIMITS,
  type Procedure,
  type ProcedureTexts,
  TEXT_FIELDS,
  TEXT_LABELS,
} from '../../../shared/model/procedures';
import { useAction } from '../../app/calls';
import { updateRoute } from '../../app/router';
import { confirmDiscard, useUnsaved } from '../../app/unsaved';
import { Button, Dialog, Field, formatCount, Problem, TextArea, TextField } from '../../ui';

const ROWS = { description: 2, whenToUse: 3, content: 11 };

interface ProcedureDraft {
  base: Procedure | null;
  name: string;
  texts: ProcedureTexts;
}

/** Its editor stays open for as long as there is one. A null `filename` is a new procedure's. */
export function useProcedureDraft(filename: string | null): ReturnType<typeof useUnsaved<ProcedureDraft>> {
  return useUnsaved(`procedure ${filename ?? ''}`, { isWork: true });
}

/** A null `procedure` makes a new one. */
export function ProcedureEditor({
  procedure,
  onClose,
}: {
  procedure: Procedure | null;
  onClose(): void;
}): ReactNode {
  const [draft, setDraft] = useProcedureDraft(procedure?.filename ?? null);
  // `procedure` follows the store, and the edit must be held against the version that it began from.
  const [untouched] = useState<ProcedureDraft>({
    base: procedure,
    name: '',
    texts: procedure ?? { description: '', whenToUse: '', content: '' },
  });
  const { base, name, texts } = draft ?? untouched;
  const change = (fields: Partial<ProcedureDraft>): void => setDraft({ base, name, texts, ...fields });
  function close(): void {
    setDraft(null);
    onClose();
  }
  const write = useAction('memory.saveProcedure', { quiet: true });
  const isChanged = TEXT_FIELDS.some((field) => texts[field] !== (base?.[field] ?? ''));
  const newer =
    procedure && procedure.version !== base?.version && !write.isSuccess ? procedure.version : null;

  function save(expectedVersion = base?.version ?? null): void {
    const filename = base?.filename ?? `${name.trim().replace(/\.json$/, '')}.json`;
    const onSuccess = (): void => {
      updateRoute({ selection: filename });
      close();
    };
    write.mutate({ filename, expectedVersion, texts }, { onSuccess });
  }
  async function leave(): Promise<void> {
    if ((!isChanged && name === '') || (await confirmDiscard())) close();
  }
  const label = base ? `Save as version ${base.version + 1}` : 'Save';
  return (
    <Dialog
      title={base ? `Edit ${base.filename}` : 'New procedure'}
      width={720}
      onClose={() => void leave()}
      action={{ label, disabled: !isChanged, busy: write.isPending, onClick: () => save() }}
    >
      <Problem
        text={write.error?.message}
        action={newer !== null && <Button onClick={() => save(newer)}>Save over version {newer}</Button>}
      />
      {!base && (
        <TextField
          label="File name"
          className="mono"
          placeholder="fix-stale-lockfile.json"
          value={name}
          onChange={(value) => change({ name: value })}
        />
      )}
      {TEXT_FIELDS.map((field) => (
        <Field key={field} label={`${TEXT_LABELS[field]}, up to ${formatCount(LEARN_LIMITS[field])} tokens`}>
          <TextArea
            className="mono"
            rows={ROWS[field]}
            value={texts[field]}
            onChange={(value) => change({ texts: { ...texts, [field]: value } })}
            onKeyDown={(event) =>
              event.key === 'Enter' && (event.ctrlKey || event.metaKey) && isChanged && save()
            }
          />
        </Field>
      ))}
    </Dialog>
  );
}
