import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AUTHOR_LABELS } from '../../../shared/model/memory';
import {
  type Procedure,
  type ProcedureVersion,
  TEXT_FIELDS,
  TEXT_LABELS,
} from '../../../shared/model/procedures';
import { useAction, useCall } from '../../app/calls';
import { useHotkeys } from '../../app/hotkeys';
import { updateRoute } from '../../app/router';
import {
  Badge,
  Button,
  CopyButton,
  confirm,
  IconButton,
  Loaded,
  Markdown,
  SafeText,
  ScrollArea,
  Section,
  Segmented,
  Time,
  Toolbar,
  useVisitState,
} from '../../ui';
import { SourceLink } from '../source-link';
import { ProcedureEditor, useProcedureDraft } from './procedure-editor';
import { VersionDiff } from './version-diff';

export function ProcedureView({ filename }: { filename: string }): ReactNode {
  const query = useCall('memory.procedure', { filename });
  return <Loaded query={query}>{(procedure) => <OpenProcedure procedure={procedure} />}</Loaded>;
}

function OpenProcedure({
  procedure,
}: {
  procedure: Procedure & { versions: ProcedureVersion[] };
}): ReactNode {
  const { filename, version, author, updatedAt, origins, versions } = procedure;
  const [view, setView] = useVisitState<'text' | 'changes'>(`view of ${filename}`, 'text');
  const [isEditing, setEditing] = useState(false);
  const [draft] = useProcedureDraft(filename);
  const remove = useAction('memory.deleteProcedure');
  useHotkeys('Procedure', [{ keys: 'e', label: 'Edit', run: () => setEditing(true) }]);

  async function askToDelete(): Promise<void> {
    const message = `${filename} and all its versions will be deleted.`;
    if (!(await confirm({ title: 'Delete this procedure?', message, action: 'Delete', danger: true })))
      return;
    remove.mutate({ filename }, { onSuccess: () => updateRoute({ selection: null }) });
  }
  return (
    <>
      <Toolbar className="wrap">
        <h2 className="mono truncate">{filename}</h2>
        <Badge>{AUTHOR_LABELS[author]}</Badge>
        <span className="muted small number">
          version {version}, <Time value={updatedAt} as="ago" />
        </span>
        <span className="row toolbar-end">
          <Segmented<typeof view>
            label="View"
            value={view}
            options={[
              { value: 'text', label: 'Text' },
              { value: 'changes', label: 'Changes', disabled: versions.length < 2 },
            ]}
            onChange={setView}
          />
          <CopyButton label="Copy the steps" text={procedure.content} />
          <IconButton small icon={Trash2} label="Delete" onClick={() => void askToDelete()} />
          <Button icon={Pencil} onClick={() => setEditing(true)}>
            Edit
          </Button>
        </span>
      </Toolbar>
      <ScrollArea label="Procedure">
        {view === 'changes' ? (
          <VersionDiff key={version} versions={versions} />
        ) : (
          TEXT_FIELDS.map((field) => (
            <Section key={field} title={TEXT_LABELS[field]}>
              <Markdown text={procedure[field]} />
            </Section>
          ))
        )}
        {origins.length > 0 && (
          <Section title="Learned from">
            {origins.map(({ source, sessionId, steps }) => (
              <div key={source} className="row wrap">
                <SafeText as="code" text={source} />
                {steps.map(({ from, to }) => (
                  <SourceLink key={`${from}-${to}`} sessionId={sessionId} from={from} to={to} />
                ))}
              </div>
            ))}
          </Section>
        )}
      </ScrollArea>
      {(isEditing || draft) && <ProcedureEditor procedure={procedure} onClose={() => setEditing(false)} />}
    </>
  );
}
