import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { LearnCall, LearnJob, LearnSegment } from '../../../shared/model/procedures';
import { useCall } from '../../app/calls';
import { Badge, CodeBlock, plural, SafeText, Spacer } from '../../ui';
import { SourceLink } from '../source-link';
import { JobState } from './job-state';

/** In a job of more segments, only the current one starts open. */
const ALL_OPEN_UP_TO = 6;

export function SegmentView({ job, segment }: { job: LearnJob; segment: LearnSegment }): ReactNode {
  const { number, length, fromStep, toStep, summary } = segment;
  const [chosen, setOpen] = useState<boolean>();
  const current = Math.min(job.nextSegment, job.segments - 1);
  const isOpen = chosen ?? (number === current || (number < current && job.segments <= ALL_OPEN_UP_TO));
  const calls = useCall(
    'memory.learnCalls',
    isOpen ? { requestId: job.requestId, segment: number } : null,
  ).data;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <section className="section" aria-label={`Segment ${number}`}>
      <div className="row">
        <button
          type="button"
          className="row memory-fold"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <Chevron size={13} aria-hidden />
          Segment {number}
        </button>
        <span className="muted small number">{plural(length, 'character')}</span>
        <span className="small">
          {fromStep !== null && <SourceLink sessionId={job.sessionId} from={fromStep} to={toStep} />}
        </span>
        <Spacer />
        {summary !== null ? (
          <Badge tone="success">done</Badge>
        ) : number === job.nextSegment ? (
          <JobState job={job} />
        ) : (
          <Badge>waiting</Badge>
        )}
      </div>
      {isOpen && (
        <div className="stack memory-segment">
          {calls?.length === 0 && <p className="muted small">No procedure was looked up or written.</p>}
          {calls?.map((call) => (
            <CallView key={call.id} call={call} />
          ))}
          {summary !== null && (
            <>
              <h3 className="section-title">Rolling summary</h3>
              <SafeText as="p" className="pre" text={summary || '(empty)'} />
            </>
          )}
        </div>
      )}
    </section>
  );
}

function CallView({ call: { tool, input, output, failed } }: { call: LearnCall }): ReactNode {
  return (
    <details className="memory-call">
      <summary className="mono truncate">
        <span className={failed ? 'field-error' : undefined}>
          <SafeText text={tool} max={60} />
          {failed && ' failed'}
        </span>{' '}
        <SafeText as="span" className="muted" text={failed ? output : input} max={200} />
      </summary>
      <CodeBlock text={input} />
      <CodeBlock text={`→ ${output}`} />
    </details>
  );
}
