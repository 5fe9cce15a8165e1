import { Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { AUTHOR_LABELS } from '../../../shared/model/memory';
import type { LearnJob } from '../../../shared/model/procedures';
import { useAction, useCall } from '../../app/calls';
import { hrefOf } from '../../app/router';
import {
  Badge,
  Button,
  Loaded,
  Meter,
  Notice,
  plural,
  SafeText,
  ScrollArea,
  Section,
  Spacer,
  Toolbar,
} from '../../ui';
import { startLearning } from '../actions';
import { STATE_TONES } from './job-state';
import { SegmentView } from './segment-view';

function ProcedureLinks({ filenames }: { filenames: string[] }): ReactNode {
  return (
    <div className="row wrap">
      {filenames.map((selection) => (
        <a key={selection} className="mono" href={hrefOf({ screen: 'memory', tab: 'procedures', selection })}>
          {selection}
        </a>
      ))}
    </div>
  );
}

export function JobView({ job }: { job: LearnJob }): ReactNode {
  const {
    requestId,
    trajectory,
    state,
    incomplete,
    error,
    segments,
    nextSegment,
    method,
    modelCalls,
    filenames,
    known,
  } = job;
  const query = useCall('memory.learnSegments', { requestId });
  const cancel = useAction('memory.cancelLearning');
  return (
    <>
      <Toolbar>
        <SafeText as="h2" className="truncate" text={trajectory} />
        <Badge>{AUTHOR_LABELS[method]}</Badge>
        <Spacer />
        <span className="muted small number">
          {nextSegment} of {plural(segments, 'segment')}
          {modelCalls > 0 && `, ${plural(modelCalls, 'model call')}`}
        </span>
        <Meter
          label="Segments done"
          value={nextSegment}
          max={segments}
          tone={STATE_TONES[state]}
          width={120}
        />
        {state === 'running' && (
          <Button icon={Square} onClick={() => cancel.mutate({ requestId })}>
            Cancel
          </Button>
        )}
        {incomplete && (
          <Button variant="primary" icon={Play} onClick={() => void startLearning({}, requestId)}>
            Resume
          </Button>
        )}
      </Toolbar>
      {incomplete && (
        <Notice banner tone={STATE_TONES[state]}>
          Incomplete: it stopped at segment {nextSegment}, and its finished writes stay.{' '}
          <SafeText text={error ?? ''} />
        </Notice>
      )}
      <ScrollArea label="Job">
        {(filenames.length > 0 || state === 'done') && (
          <Section title="Procedures written">
            {filenames.length > 0 ? (
              <ProcedureLinks filenames={filenames} />
            ) : (
              <p className="muted">None: nothing here was {known.length > 0 ? 'new' : 'worth keeping'}.</p>
            )}
          </Section>
        )}
        {known.length > 0 && (
          <Section title="Already learned">
            <ProcedureLinks filenames={known} />
          </Section>
        )}
        <Loaded query={query}>
          {(found) =>
            found.map((segment) => <SegmentView key={segment.number} job={job} segment={segment} />)
          }
        </Loaded>
      </ScrollArea>
    </>
  );
}
