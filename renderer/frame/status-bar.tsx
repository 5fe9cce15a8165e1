import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { JobProgress } from '../../shared/model/job';
import { usePush } from '../app/calls';
import { cancelJob, useJobs } from '../app/jobs';
import { useConnection } from '../bridge';
import { useOpening } from '../open/opening';
import { Button, formatPercent, Meter, Problem, SafeText, toast, withdrawToasts } from '../ui';

const CONNECTION_MESSAGES = {
  lost: 'The connection to Memscope is lost. Trying again…',
  refused: 'Memscope was restarted. Open the address that “memscope serve” printed.',
};

/** Shows only while something runs, or the connection is down. */
export function StatusBar(): ReactNode {
  const state = useConnection();
  const running = useJobs(
    useShallow((jobs) => Object.values(jobs).filter((job) => job.state === 'running' && !job.background)),
  );
  const upload = useOpening((opening) => opening.upload);
  usePush('job.updated', ({ background, state: jobState, label, error }) => {
    if (background && jobState === 'failed')
      toast(`${label}: ${error?.message}`, { tone: 'danger', until: [label] });
    if (jobState === 'done') withdrawToasts(label);
  });
  if (state !== 'connected') return <Problem banner text={CONNECTION_MESSAGES[state]} />;
  if (running.length === 0 && !upload) return null;
  return (
    <section className="status-bar" aria-label="Running work">
      {upload && <Progress label="Uploading" progress={upload} onCancel={upload.cancel} />}
      {running.map(({ id, label, progress }) => (
        <Progress key={id} label={label} progress={progress} onCancel={() => cancelJob(id)} />
      ))}
    </section>
  );
}

function Progress({
  label,
  progress,
  onCancel,
}: {
  label: string;
  progress: JobProgress;
  onCancel(): void;
}): ReactNode {
  const { done, total, detail } = progress;
  return (
    <div className="row status-job">
      <Meter label={label} value={done} max={total} width={140} />
      {total ? <span className="number status-share">{formatPercent(Math.min(1, done / total))}</span> : null}
      <Button small onClick={onCancel}>
        Cancel
      </Button>
      <span className="truncate">
        <SafeText text={label} max={200} />{' '}
        {detail && !label.includes(detail) && (
          <SafeText as="span" className="muted" text={detail} max={200} />
        )}
      </span>
    </div>
  );
}
