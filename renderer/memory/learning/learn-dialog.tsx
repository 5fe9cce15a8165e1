import { type ReactNode, useState } from 'react';
import { memoryModelOf } from '../../../shared/model/models';
import { useCall } from '../../app/calls';
import { useUnsaved } from '../../app/unsaved';
import { FormDialog, Notice, SelectField, SessionOptions } from '../../ui';
import { startLearning } from '../actions';
import { PathField } from '../path-field';

export function LearnDialog({ onClose }: { onClose(): void }): ReactNode {
  const sessions = useCall('library.sessions', {}).data ?? [];
  const models = useCall('models.settings', {}).data;
  const [chosen, setChosen] = useState<string>();
  const [typed, setPath] = useUnsaved('file to learn from');
  const path = typed ?? '';
  const session = chosen ?? sessions[0]?.id ?? '';
  const model = memoryModelOf(models)?.model;
  function learn(): void {
    void startLearning(session ? { session } : { path: path.trim() });
    onClose();
  }
  return (
    <FormDialog
      title="Learn procedures"
      width={540}
      onClose={onClose}
      action={{ label: 'Learn', disabled: !session && !path.trim() }}
      onSubmit={learn}
    >
      <SelectField label="From" value={session} onChange={setChosen}>
        <option value="">A file…</option>
        <SessionOptions sessions={sessions} />
      </SelectField>
      {!session && (
        <PathField
          label="Text, log, Markdown or JSON, up to 20 MiB"
          pick="files"
          value={path}
          onChange={setPath}
        />
      )}
      <Notice>
        {model
          ? `All of it is sent to ${model} at ${models?.endpoint?.baseUrl}, with secrets masked.`
          : 'No model is set up, so rules look for a command that failed, what changed, and the same command then passing.'}
      </Notice>
    </FormDialog>
  );
}
