import { Wrench } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { MemscopeError } from '../../shared/model/errors';
import { HOW_TO_RESUME, isRepairable, type RepairReport } from '../../shared/model/repair';
import type { Session } from '../../shared/model/session';
import { call } from '../app/calls';
import { cancelJob, jobEnd } from '../app/jobs';
import { saveFile } from '../app/save-file';
import { takeFile } from '../app/take-file';
import { Button, Dialog, EmptyState, ErrorState, Loading, plural, SafeText, toast, toastError } from '../ui';

const MOST_LISTED = 500;

interface Mended extends RepairReport {
  file: Blob;
}

/** The job is cancelled if the dialog closes first. */
function useMendedCopy(id: string): { copy?: Mended; error?: unknown } {
  const [state, setState] = useState<ReturnType<typeof useMendedCopy>>({});
  useEffect(() => {
    const closed = new AbortController();
    async function mend(): Promise<Mended> {
      const job = await call('repair.start', { id });
      const cancel = (): void => cancelJob(job.id);
      if (closed.signal.aborted) cancel();
      closed.signal.addEventListener('abort', cancel);
      const { result, error } = await jobEnd(job);
      closed.signal.removeEventListener('abort', cancel);
      if (!result) throw new MemscopeError(error?.kind ?? 'cancelled', error?.message ?? 'It was cancelled.');
      return { ...result, file: await takeFile(job.id) };
    }
    mend()
      .then(
        (copy) => ({ copy }),
        (error) => ({ error }),
      )
      .then((ended) => closed.signal.aborted || setState(ended));
    return () => closed.abort();
  }, [id]);
  return state;
}

export function RepairButton({ session: { id, format, origin } }: { session: Session }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (origin !== 'imported' || !isRepairable(format)) return null;
  return (
    <div>
      <Button icon={Wrench} onClick={() => setOpen(true)}>
        Mend a copy…
      </Button>
      {isOpen && <RepairDialog id={id} onClose={() => setOpen(false)} />}
    </div>
  );
}

function RepairDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const { copy, error } = useMendedCopy(id);
  async function save({ filename, file }: Mended): Promise<void> {
    const saved = await saveFile(filename, file);
    if (saved?.path) toast(`Saved ${saved.path}.`, { tone: 'success' });
    else if (saved) toast(`Your browser is downloading ${filename}.`);
  }
  const action = {
    label: 'Save the copy',
    disabled: !copy?.changes.length,
    onClick: () => copy && save(copy).catch(toastError),
  };
  return (
    <Dialog title="Mend a copy" width={680} action={action} closeLabel="Close" onClose={onClose}>
      {copy && <Changes {...copy} />}
      {!copy && (error ? <ErrorState error={error} /> : <Loading label="Mending a copy…" />)}
    </Dialog>
  );
}

function Changes({ format, changes }: RepairReport): ReactNode {
  if (changes.length === 0)
    return (
      <EmptyState icon={Wrench} title="Nothing that a copy would mend">
        The last window breaks no rule on tool calls or empty blocks, and the log has no damaged line or
        broken link.
      </EmptyState>
    );
  return (
    <>
      <p>
        The copy has {plural(changes.length, 'change')}, and the log itself stays as it is. Secrets are not
        masked.
      </p>
      <ul className="repair-changes" aria-label="Changes">
        {changes.slice(0, MOST_LISTED).map(({ line, message }) => (
          <li key={`${line} ${message}`}>
            <span className="muted number">line {line}</span>
            <SafeText text={message} />
          </li>
        ))}
      </ul>
      {changes.length > MOST_LISTED && (
        <p className="muted small">
          These are the first {MOST_LISTED}. <code>memscope repair</code> lists them all.
        </p>
      )}
      <p className="muted small">
        To resume it: {format === 'codex' ? `${HOW_TO_RESUME.codex}.` : <code>{HOW_TO_RESUME[format]}</code>}
      </p>
    </>
  );
}
