import { Minimize2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run } from '../../../shared/model/replay';
import { CopyButton, EmptyState, formatCount, Loaded, Loading, plural, SafeText } from '../../ui';
import type { StageProps } from '../policy-parts';
import { useRecording } from './use-recording';
import { BeforeAndAfter } from './window-change';

function whyNone({ state, violations }: Run): string {
  if (violations.length > 0) return 'The subject did not do the same again when it was given the same log.';
  return state === 'passed'
    ? 'No invariant was violated, so there is nothing to shrink.'
    : 'The run ended before any log was shrunk.';
}

export function ShrunkStage({ run }: StageProps): ReactNode {
  const query = useRecording(run);
  return (
    <Loaded query={query}>
      {({ shrunk }) => {
        if (!shrunk && run.state === 'running') return <Loading label="Replaying and shrinking…" />;
        if (!shrunk)
          return (
            <EmptyState icon={Minimize2} title="No shrunk log">
              {whyNone(run)}
            </EmptyState>
          );
        return (
          <div className="pane">
            <div className="subject-headline stack">
              <p>
                <strong>
                  A log of {plural(shrunk.messages, 'message')} breaks {shrunk.invariant} at a budget of{' '}
                  {formatCount(shrunk.budgetTokens)}.
                </strong>{' '}
                <SafeText text={shrunk.message} />
                {!shrunk.masked && ' Its secrets are not masked, since the violation goes away with them.'}
              </p>
              <div className="row">
                <SafeText as="code" className="spacer small" text={shrunk.command} />
                <CopyButton text={shrunk.command} label="Copy the command that reproduces it" />
              </div>
            </div>
            <BeforeAndAfter {...shrunk} output={run.violations[0]?.output} />
          </div>
        );
      }}
    </Loaded>
  );
}
