import type { ReactNode } from 'react';
import type { Session } from '../../shared/model/session';
import { Dialog, Facts, formatCount, NotLogged, SafeText, Time, Tokens } from '../ui';

function logged(text: string | null): ReactNode {
  return text === null ? <NotLogged /> : <SafeText text={text} max={1000} />;
}

export function SessionDetails({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  const provenance = session.origin === 'simulated' ? 'simulated' : 'recorded';
  const tokens = (value: number | null): ReactNode => (
    <Tokens value={value} provenance={provenance} labelled />
  );
  return (
    <Dialog title="About this session" width={600} onClose={onClose}>
      <Facts
        items={[
          ['Id', logged(session.id)],
          session.path !== null && ['File', logged(session.path)],
          ['Project', logged(session.project)],
          ['Agent', logged(`${session.agent} ${session.agentVersion ?? ''}`)],
          ['Model', logged(session.model)],
          ['Started', <Time key="value" value={session.startedAt} />],
          ['Last activity', <Time key="value" value={session.lastActivityAt} />],
          ['Steps', formatCount(session.steps)],
          session.own && [
            'Own part',
            `from step ${session.own.firstStep}; the steps before it replay its parent`,
          ],
          ['Prompts', formatCount(session.userPrompts)],
          ['Responses', formatCount(session.assistantResponses)],
          ['Tool calls', formatCount(session.toolCalls)],
          ['Tool results', formatCount(session.toolResults)],
          ['Compactions', formatCount(session.compactionCount)],
          ['Peak context', tokens(session.peakContextTokens)],
          ['Window limit', tokens(session.limitTokens)],
          ['Compaction trigger', tokens(session.triggerTokens)],
          [
            'Estimates',
            session.peakContextTokens === null
              ? 'not calibrated, as the log records no context size'
              : `scaled by ${session.scale.toFixed(2)} to fit the recorded sizes`,
          ],
        ]}
      />
    </Dialog>
  );
}
