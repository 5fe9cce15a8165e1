import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { AGENT_NAMES, type SettingsChange } from '../../shared/model/connect';
import { callQuery, useAction } from '../app/calls';
import { setParam } from '../app/router';
import { useUnsaved } from '../app/unsaved';
import { PathField } from '../memory/path-field';
import { Button, Dialog, Loading, Problem, plural, SafeText, Segmented, toast, useSettled } from '../ui';
import { UserSteps } from './agent-card';
import { type Change, closeChange } from './change';

const TYPING_PAUSE_MS = 300;

export function ChangeDialog({ change: { agent, action, project } }: { change: Change }): ReactNode {
  const name = AGENT_NAMES[agent];
  const verb = action === 'connect' ? 'Connect' : 'Disconnect';
  const folder = useSettled(project, TYPING_PAUSE_MS);
  const input = { agent, action, project: folder ?? undefined };
  // What is confirmed must be what is shown, so it neither changes by itself nor comes from an earlier visit.
  const preview = useQuery({
    ...callQuery('connect.preview', input, false),
    enabled: folder !== '',
    gcTime: 0,
  });
  const apply = useAction('connect.apply', { quiet: true });
  const shown = folder === project && !preview.isFetching && !preview.error ? preview.data : undefined;

  function confirm({ fingerprint }: SettingsChange): void {
    const onSuccess = (): void => {
      closeChange();
      toast(action === 'connect' ? `${name} is connected.` : `${name} is disconnected.`);
    };
    apply.mutate({ ...input, fingerprint }, { onSuccess, onError: () => void preview.refetch() });
  }
  const main = {
    label: verb,
    disabled: !shown?.changes.length,
    busy: apply.isPending,
    onClick: () => shown && confirm(shown),
  };
  const fault = preview.error ?? apply.error;
  return (
    <Dialog title={`${verb} ${name}`} width={760} onClose={closeChange} action={main}>
      {action === 'connect' && <ScopeChoice project={project} />}
      <Problem
        text={fault?.message}
        max={1000}
        action={preview.error && <Button onClick={() => void preview.refetch()}>Try again</Button>}
      />
      {shown ? <Preview change={shown} /> : !preview.error && project !== '' && <Loading />}
    </Dialog>
  );
}

function ScopeChoice({ project }: Pick<Change, 'project'>): ReactNode {
  const [typed, setTyped] = useUnsaved('project to connect');
  return (
    <>
      <div className="row">
        <Segmented
          label="Where it is connected"
          value={project === null ? 'all' : 'one'}
          options={[
            { value: 'all', label: 'All projects' },
            { value: 'one', label: 'One project' },
          ]}
          onChange={(scope) => setParam('project', scope === 'all' ? null : (typed ?? ''))}
        />
      </div>
      {project !== null && (
        <PathField
          label="The project’s folder"
          pick="folder"
          value={project}
          onChange={(path) => {
            setTyped(path);
            setParam('project', path);
          }}
        />
      )}
    </>
  );
}

function Preview({ change: { changes, userSteps } }: { change: SettingsChange }): ReactNode {
  if (changes.length === 0)
    return <p>The settings are already as they should be, so there is nothing to change.</p>;
  return (
    <>
      <p>
        This changes {plural(changes.length, 'file')}, exactly as shown. Nothing is written until you confirm.
      </p>
      <UserSteps steps={userSteps} />
      {changes.map(({ file, diff }) => (
        <figure key={file} className="box diff connect-diff mono">
          <SafeText as="figcaption" text={file} />
          <DiffLines diff={diff} />
        </figure>
      ))}
    </>
  );
}

/** The hunks of a unified diff. Its header only repeats the file's name. */
function DiffLines({ diff }: { diff: string }): ReactNode {
  const lines = diff.replace(/\n$/, '').split(/\r?\n/);
  const first = Math.max(
    0,
    lines.findIndex((line) => line.startsWith('@@')),
  );
  return lines.slice(first).map((line, at) => {
    const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span';
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: the lines have no identity but their place
      <Line key={at} className={/^[@\\]/.test(line) ? 'pre muted' : 'pre'}>
        <SafeText text={line} />
      </Line>
    );
  });
}
