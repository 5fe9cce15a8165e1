import { type ReactNode, useEffect } from 'react';
import { SOURCE_STATE_LABELS } from '../../../shared/model/diagnosis';
import { useCall } from '../../app/calls';
import { parseStep } from '../../app/route';
import { useParam } from '../../app/router';
import { StepLink } from '../../compaction/step-link';
import { TRACE_TONES } from '../../trace/state';
import { Badge, KindLabel, LinkButton, Loaded, SafeText, Section, Spacer, withShortPaths } from '../../ui';
import type { TranscriptTabProps } from '../selection';

/** It stays with the step that was asked about, so that its passages can be visited one by one. */
export function ExplainPanel({ session, selected }: TranscriptTabProps): ReactNode {
  const [param, setParam] = useParam('explain');
  const asked = parseStep(param);
  const step = asked ?? selected;
  useEffect(() => {
    if (asked === null) setParam(String(selected));
  }, [asked, selected, setParam]);
  const query = useCall('loss.explain', { id: session.id, step }, { keepPrevious: false, live: false });
  const askAgain = (
    <LinkButton className="small" onClick={() => setParam(String(selected))}>
      Ask about step {selected}
    </LinkButton>
  );
  return (
    <Section title={`What it knew about step ${step}`} aside={selected !== step && askAgain}>
      <Loaded query={query}>
        {({ sources }) => (
          <>
            <p className="muted">
              {sources.length === 0 ? 'Nothing resembles ' : 'The earlier passages that are most like '}
              <StepLink step={step} />
              {sources.length === 0
                ? ' in the steps before it.'
                : ', and whether the agent could still see them then.'}
            </p>
            {sources.map((source) => (
              <article key={source.step} className="stack explained">
                <div className="row small">
                  <KindLabel kind={source.kind} />
                  <StepLink step={source.step} line={source.line} />
                  <Spacer />
                  <Badge tone={TRACE_TONES[source.state]}>{SOURCE_STATE_LABELS[source.state]}</Badge>
                </div>
                <SafeText as="p" className="pre small" text={withShortPaths(source.text)} />
              </article>
            ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}
