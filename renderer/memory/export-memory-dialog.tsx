import { type ReactNode, useState } from 'react';
import { MemscopeError } from '../../shared/model/errors';
import { MEMORY_EXPORT_FORMATS, type MemoryExportFormat } from '../../shared/model/procedures';
import { useAction } from '../app/calls';
import { useUnsaved } from '../app/unsaved';
import { Button, Checkbox, FormDialog, Notice, plural, SafeText, toast } from '../ui';
import { PathField } from './path-field';

const LABELS: Record<MemoryExportFormat, string> = {
  notes: 'Notes, as MEMORY.md and USER.md',
  json: 'Procedures, as JSON files',
  skills: 'Procedures, as SKILL.md folders that coding agents load',
  trajectories: 'The trajectories that they were learned from, with secrets masked',
};

export function ExportMemoryDialog({ onClose }: { onClose(): void }): ReactNode {
  const [typed, setFolder] = useUnsaved('folder for memory');
  const folder = typed ?? '';
  const [formats, setFormats] = useState<MemoryExportFormat[]>(['notes', 'skills']);
  const write = useAction('memory.export', { quiet: true });
  // The native dialog changes the folder without an event, and one folder's warning must not cover another.
  const error = write.variables?.folder === folder.trim() ? write.error : null;

  function run(overwrite: boolean): void {
    const onSuccess = (files: string[]): void => {
      if (files.length === 0) toast('There is nothing to export yet.');
      else toast(`Wrote ${plural(files.length, 'file')} to ${folder}.`, { tone: 'success' });
      onClose();
    };
    write.mutate({ folder: folder.trim(), formats, overwrite }, { onSuccess });
  }
  return (
    <FormDialog
      title="Export memory"
      width={540}
      onClose={onClose}
      action={{ label: 'Export', busy: write.isPending, disabled: !folder.trim() || formats.length === 0 }}
      onChange={() => write.reset()}
      onSubmit={() => run(false)}
    >
      <PathField label="Folder" pick="folder" value={folder} onChange={setFolder} />
      {MEMORY_EXPORT_FORMATS.map((format) => (
        <Checkbox
          key={format}
          label={LABELS[format]}
          checked={formats.includes(format)}
          onChange={(checked) =>
            setFormats(checked ? [...formats, format] : formats.filter((other) => other !== format))
          }
        />
      ))}
      {error && <ExportError error={error} onReplace={() => run(true)} />}
    </FormDialog>
  );
}

/** A conflict lists, one a line, every file that Replace would overwrite. */
function ExportError({ error, onReplace }: { error: Error; onReplace(): void }): ReactNode {
  const isConflict = error instanceof MemscopeError && error.kind === 'conflict';
  const [headline = '', ...files] = error.message.split('\n');
  const replace = <Button onClick={onReplace}>{files.length > 0 ? 'Replace all' : 'Replace'}</Button>;
  return (
    <Notice tone="danger" action={isConflict && replace}>
      <SafeText text={headline} />
      {files.map((file) => (
        <SafeText as="div" key={file} className="mono small pre" text={file} />
      ))}
    </Notice>
  );
}
