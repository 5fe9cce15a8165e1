import { Plug, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentConnection } from '../../shared/model/connect';
import {
  Badge,
  Button,
  Facts,
  formatAgo,
  formatDateTime,
  LinkButton,
  Notice,
  Problem,
  SafeText,
  Spacer,
  type Tone,
  useNow,
} from '../ui';
import { type Change, previewChange } from './change';

const STATES: Record<AgentConnection['health'], [label: string, tone: Tone]> = {
  off: ['Not connected', 'neutral'],
  waiting: ['Connected', 'accent'],
  working: ['Working', 'success'],
  failing: ['Not working', 'danger'],
};

export function AgentCard({ connection }: { connection: AgentConnection }): ReactNode {
  const { agent, name, found, connected, health, problem, outdated, userSteps, scopes } = connection;
  const [label, tone] = STATES[health];
  const preview = (action: Change['action'], project: string | null = null): void =>
    previewChange({ agent, action, project });
  return (
    <article className="stack connect-agent" aria-label={name}>
      <div className="row wrap">
        <h3>{name}</h3>
        {(found || connected) && <Badge tone={tone}>{label}</Badge>}
        {!found && <span className="muted small">Not found on this machine</span>}
        <Spacer />
        {connected && (
          <Button icon={Unplug} onClick={() => preview('disconnect')}>
            Disconnect…
          </Button>
        )}
        {(!connected || outdated) && (
          <Button
            variant={found ? 'primary' : 'default'}
            icon={Plug}
            onClick={() => preview('connect', scopes[0]?.project)}
          >
            {connected ? 'Connect again…' : 'Connect…'}
          </Button>
        )}
      </div>
      <Problem tone={connected ? 'danger' : 'warning'} text={problem} max={1000} />
      <UserSteps steps={userSteps} />
      {connected && <Activity connection={connection} onPreview={preview} />}
    </article>
  );
}

export function UserSteps({ steps }: { steps: string[] }): ReactNode {
  if (steps.length === 0) return null;
  return (
    <Notice tone="warning">
      <strong>Left for you to do:</strong> <SafeText text={steps.join(' ')} />
    </Notice>
  );
}

interface ActivityProps {
  connection: AgentConnection;
  onPreview(action: Change['action'], project: string): void;
}

function Activity({ connection, onPreview }: ActivityProps): ReactNode {
  const { lastRunAt, lastGivenAt, lastFailure, problem, scopes, guidesSummary } = connection;
  const now = useNow();
  const ago = (time: string | null): ReactNode =>
    time === null ? (
      <span className="muted">not yet</span>
    ) : (
      <span title={formatDateTime(Date.parse(time))}>{formatAgo(Date.parse(time), now)}</span>
    );
  const places = scopes.map(({ project, files }) => (
    <div key={project}>
      {project === null ? 'All projects' : <SafeText text={project} />}{' '}
      {project !== null && scopes.length > 1 && (
        <LinkButton onClick={() => onPreview('disconnect', project)}>Disconnect this project…</LinkButton>
      )}
      {files.map((file) => (
        <SafeText as="div" key={file} className="mono muted" text={file} />
      ))}
    </div>
  ));
  return (
    <Facts
      items={[
        ['Hook last ran', ago(lastRunAt)],
        ['Note last given', ago(lastGivenAt)],
        lastFailure && [
          'Last failure',
          <span key="failure">
            {ago(lastFailure.at)}
            {!problem?.includes(lastFailure.message) && (
              <SafeText text={`: ${lastFailure.message}`} max={1000} />
            )}
          </span>,
        ],
        [
          'Pins and rules',
          guidesSummary
            ? 'Go into the summary’s instructions, and into the note after it'
            : 'Go into the note after the summary; this agent lets no hook steer the summary itself',
        ],
        ['Connected for', places],
      ]}
    />
  );
}
