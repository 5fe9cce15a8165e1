import { GraduationCap } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AUTHOR_LABELS } from '../../../shared/model/memory';
import { useCall } from '../../app/calls';
import { cancelJob, useJob } from '../../app/jobs';
import { useRoute } from '../../app/router';
import { Button, EmptyState, Loaded, plural, SafeText, Spacer, Split, Time, Toolbar } from '../../ui';
import { useStartedJobs } from '../actions';
import { PickList } from '../pick-list';
import { JobState } from './job-state';
import { JobView } from './job-view';
import { LearnDialog } from './learn-dialog';

/** A job whose process dies writes nothing more, so only asking again shows that. */
const POLL_MS = 3000;

export function LearningTab(): ReactNode {
  const query = useCall('memory.learnJobs', {}, { pollMs: POLL_MS });
  const selection = useRoute((route) => route.selection);
  const [isChoosing, setChoosing] = useState(false);
  const start = (
    <Button variant="primary" icon={GraduationCap} onClick={() => setChoosing(true)}>
      Learn from…
    </Button>
  );
  return (
    <>
      <Loaded query={query}>
        {(jobs) => {
          const requestId = selection ?? jobs[0]?.requestId;
          if (requestId === undefined) {
            return (
              <EmptyState icon={GraduationCap} title="Nothing has been learned yet" action={start}>
                Memscope reads a session or a text file in segments, and keeps the procedures that are worth
                using again.
              </EmptyState>
            );
          }
          const job = jobs.find((one) => one.requestId === requestId);
          return (
            <Split id="memory-learning" initial={360} min={260}>
              <div className="pane">
                <Toolbar>
                  <h2>Jobs</h2>
                  <Spacer />
                  {start}
                </Toolbar>
                <PickList label="Jobs" rows={jobs} keyOf={(one) => one.requestId} selected={requestId}>
                  {(one) => (
                    <>
                      <span className="row">
                        <SafeText as="span" className="truncate spacer" text={one.trajectory} />
                        <JobState job={one} />
                      </span>
                      <span className="muted small">
                        {one.nextSegment} of {plural(one.segments, 'segment')} · {AUTHOR_LABELS[one.method]} ·{' '}
                        <Time value={one.startedAt} as="ago" />
                      </span>
                    </>
                  )}
                </PickList>
              </div>
              {job ? <JobView key={requestId} job={job} /> : <NotStarted requestId={requestId} />}
            </Split>
          );
        }}
      </Loaded>
      {isChoosing && <LearnDialog onClose={() => setChoosing(false)} />}
    </>
  );
}

function NotStarted({ requestId }: { requestId: string }): ReactNode {
  const job = useJob(useStartedJobs((started) => started[requestId]));
  if (!job) return <EmptyState title="There is no such job" />;
  if (job.state === 'failed' || job.state === 'cancelled') {
    return (
      <EmptyState title="Learning did not start">
        <SafeText as="span" role="alert" text={job.error?.message ?? 'It was cancelled.'} />
      </EmptyState>
    );
  }
  return (
    <EmptyState
      title={job.progress.detail ?? 'Copying the trajectory…'}
      action={<Button onClick={() => cancelJob(job.id)}>Cancel</Button>}
    />
  );
}
