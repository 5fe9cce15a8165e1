import { Download } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import {
  EXPORT_FORMATS,
  type ExportFormat,
  type ExportPreview,
  exportExtension,
  type ReportPage,
} from '../../shared/model/export';
import type { Job } from '../../shared/model/job';
import { call } from '../app/calls';
import type { SessionProps } from '../app/feature';
import { cancelJob, useJob } from '../app/jobs';
import { useRoute } from '../app/router';
import { COMPACTION_TAB, compactionAtCursor } from '../compaction/current';
import {
  Button,
  Checkbox,
  Dialog,
  Meter,
  Notice,
  plural,
  SafeText,
  Segmented,
  SelectField,
  Spacer,
  Table,
  toastError,
} from '../ui';
import { saveExport } from './save-export';

const FORMATS: Record<ExportFormat, [label: string, hint: string]> = {
  incident: [
    'Incident',
    'One file that opens in Memscope on another machine, and that “memscope check” accepts.',
  ],
  report: [
    'Report',
    'One page on one compaction, for someone without Memscope: verdict, chart, harms, summary and restore note.',
  ],
  markdown: ['Markdown', 'The transcript, for an issue or a chat. All text from the log is in code blocks.'],
  json: ['JSON', 'Every step, window change and event, for your own scripts.'],
  csv: ['CSV', 'One row for each model call, with its token counts. No cell can run as a formula.'],
};

const PAGES = [
  { value: 'html', label: 'HTML' },
  { value: 'markdown', label: 'Markdown' },
] as const;

export function ExportDialog({
  session,
  overview,
  step,
  onClose,
}: SessionProps & { onClose(): void }): ReactNode {
  const { compactions } = overview;
  const atCursor = compactionAtCursor(compactions, step)?.step;
  const isDiagnosing = useRoute((route) => route.tab === COMPACTION_TAB) && atCursor !== undefined;
  const [format, setFormat] = useState<ExportFormat>(isDiagnosing ? 'report' : 'incident');
  const [page, setPage] = useState<ReportPage>('html');
  const [chosen, setCompaction] = useState<number>();
  const isReport = format === 'report';
  const compaction = chosen ?? (isReport ? atCursor : undefined);
  const [mask, setMask] = useState(true);
  const scan = usePreview(session.id, compaction);
  const preview = scan?.state === 'done' ? scan.result : null;
  const isCursorPlaced = useRoute((route) => route.step !== null);
  const isInside = preview && step >= preview.fromStep && step <= preview.toStep;
  const opensAt = isCursorPlaced && isInside ? step : (compaction ?? step);

  function save(): void {
    void saveExport({ id: session.id, compaction, format, page, mask, step: opensAt });
    onClose();
  }
  const footer = (
    <>
      {preview && !isReport && (
        <span className="muted small">
          {plural(preview.steps, 'step')}
          {format === 'incident' && `; opens at step ${opensAt}`}
        </span>
      )}
      <Spacer />
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" icon={Download} disabled={!preview} onClick={save}>
        Save {exportExtension({ format, page })} file
      </Button>
    </>
  );
  return (
    <Dialog title="Export this session" width={640} onClose={onClose} footer={footer}>
      <SelectField
        label="Steps"
        hint={
          compaction !== undefined &&
          !isReport &&
          'From the summary before it to the next, so that what it lost and what that hurt are both there.'
        }
        value={compaction ?? ''}
        onChange={(value) => setCompaction(value ? Number(value) : undefined)}
      >
        <option value="" disabled={isReport}>
          The whole session
        </option>
        {compactions.map(({ step: at, kind }) => (
          <option key={at} value={at}>
            Around the {kind === 'micro' ? 'micro-compaction' : 'compaction'} at step {at}
          </option>
        ))}
      </SelectField>
      <div className="field export-format">
        <span className="field-label">Format</span>
        <Segmented<ExportFormat>
          label="Format"
          value={format}
          options={EXPORT_FORMATS.map((value) => ({
            value,
            label: FORMATS[value][0],
            disabled: value === 'report' && atCursor === undefined,
          }))}
          onChange={setFormat}
        />
        <span className="muted small">{FORMATS[format][1]}</span>
      </div>
      {isReport && (
        <div className="field export-format">
          <span className="field-label">Page</span>
          <Segmented<ReportPage> label="Page" value={page} options={PAGES} onChange={setPage} />
        </div>
      )}
      <Checkbox label="Mask secrets, and write ~ for the home folder" checked={mask} onChange={setMask} />
      {scan?.error && <Notice tone="danger">{scan.error.message}</Notice>}
      {!preview && !scan?.error && (
        <div className="row muted" role="status">
          <Meter
            label="Looking for secrets"
            width={120}
            value={scan?.progress.done ?? 0}
            max={scan?.progress.total ?? null}
          />
          Looking for secrets…
        </div>
      )}
      {preview && <Secrets preview={preview} mask={mask} />}
      <p className="muted small">
        Rules find secrets by their shape or their name, and can miss some. Source code and personal data stay
        as they are, so read the file before you pass it on.
      </p>
    </Dialog>
  );
}

/** Scans whenever the scope changes, and calls off a scan that nobody waits for. */
function usePreview(id: string, compaction: number | undefined): Job<ExportPreview> | null {
  const [started, setStarted] = useState<Job<ExportPreview> | null>(null);
  useEffect(() => {
    let isWanted = true;
    setStarted(null);
    const asked = call('share.preview', { id, compaction });
    asked.then((job) => isWanted && setStarted(job), toastError);
    return () => {
      isWanted = false;
      asked.then(
        (job) => cancelJob(job.id),
        () => {},
      );
    };
  }, [id, compaction]);
  return useJob(started);
}

function Secrets({
  preview: { secretCount, secrets },
  mask,
}: {
  preview: ExportPreview;
  mask: boolean;
}): ReactNode {
  if (secretCount === 0)
    return (
      <Notice tone="warning">
        The rules matched nothing. The file can still hold secrets that they do not know.
      </Notice>
    );
  return (
    <>
      <Notice tone={mask ? 'accent' : 'danger'}>
        {plural(secretCount, 'secret')} will be {mask ? 'masked' : 'readable by anyone who gets this file'}.
        {secrets.length < secretCount && ` The first ${secrets.length} are listed.`}
      </Notice>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take focus */}
      <div className="box export-secrets" tabIndex={0}>
        <Table
          label="Secrets"
          rows={secrets}
          rowKey={(_, index) => index}
          columns={[
            { title: 'Kind', cell: ({ kind }) => <span className="number">{kind}</span> },
            { title: 'Step', align: 'end', cell: ({ step }) => step ?? 'title' },
            { title: 'Times', align: 'end', cell: ({ count }) => count },
            {
              title: 'Where',
              width: '100%',
              cell: ({ context }) => <SafeText as="code" className="pre" text={context} />,
            },
          ]}
        />
      </div>
    </>
  );
}
