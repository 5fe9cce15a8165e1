import { type ReactNode, useMemo } from 'react';
import type { Run } from '../../../shared/model/replay';
import {
  type SubjectCall,
  type SubjectRecording,
  subjectMeasures,
} from '../../../shared/model/replay-subject';
import { updateRoute } from '../../app/router';
import {
  Badge,
  Button,
  type Column,
  EmptyState,
  Facts,
  formatCount,
  Loaded,
  plural,
  SafeText,
  ScrollArea,
  Section,
  Split,
  Table,
} from '../../ui';
import { InvariantBoard } from '../invariant-board';
import type { StageProps } from '../policy-parts';
import { pageAround, Sawtooth } from '../sawtooth';
import { useRecording } from './use-recording';
import { BeforeAndAfter } from './window-change';

type Props = StageProps & { recording: SubjectRecording };

const CHART_STEPS = 1000;
const CALLS_SHOWN = 40;
const FAULTS = { fails: 'summarizer failed', empty: 'empty summary' };

function change([before, after]: SubjectCall['tokens']): string {
  return `${formatCount(before)} → ${after === null ? 'none' : formatCount(after)}`;
}

const COLUMNS: Column<SubjectCall>[] = [
  { title: 'Step', align: 'end', width: 70, cell: ({ step }) => formatCount(step) },
  { title: 'Tokens', align: 'end', cell: ({ tokens }) => change(tokens) },
  { title: 'Messages', align: 'end', cell: ({ messages }) => change(messages) },
  {
    title: 'Result',
    cell: ({ broke, summarizerFault }) => (
      <span className="subject-badges">
        {broke.length === 0 && <span className="muted">sound</span>}
        {broke.map((name) => (
          <Badge key={name} tone="danger">
            {name}
          </Badge>
        ))}
        {summarizerFault && <Badge tone="warning">{FAULTS[summarizerFault]}</Badge>}
      </span>
    ),
  },
];

function headlineOf(run: Run, { totals, breaches }: SubjectRecording): string {
  const calls = plural(totals.calls, 'call');
  if (breaches.length > 0) return `It broke ${plural(breaches.length, 'invariant')} in ${calls}.`;
  if (run.state === 'running') return `It has held every invariant in ${calls} so far.`;
  return totals.calls > 0
    ? `It held every invariant in ${calls}.`
    : `It was never called, because the window stayed under ${formatCount(totals.triggerTokens)} tokens. Try a smaller budget.`;
}

function Chart({ recording: { sizes, totals }, ...stage }: Props): ReactNode {
  const { range } = pageAround({ ...stage.run, totalSteps: stage.run.steps }, stage.step, CHART_STEPS);
  const { from, to } = range;
  const buckets = useMemo(
    () =>
      sizes.slice(from, to).map((size, at) => {
        const [step, last] = [from + at, sizes[from + at - 1] ?? size];
        return { fromStep: step, toStep: step, min: Math.min(size, last), max: Math.max(size, last) };
      }),
    [sizes, from, to],
  );
  const marks = `tokens, budget ${formatCount(totals.budgetTokens)}, trigger ${formatCount(totals.triggerTokens)}`;
  return (
    <div className="replay-chart">
      <div className="row replay-chart-title">
        <h2>Window</h2>
        <span className="muted small truncate">{marks}</span>
      </div>
      <Sawtooth
        {...stage}
        label={`The window in ${marks}`}
        range={range}
        buckets={buckets}
        high={totals.budgetTokens}
        low={totals.triggerTokens}
        withAxis
      />
    </div>
  );
}

/** At a violation, its windows. Elsewhere, the latest calls. */
function AtStep({ recording, run, step, seek }: Props): ReactNode {
  const breach = recording.breaches.find((one) => one.step === step);
  const output = run.violations.find((one) => one.step === step && one.output)?.output;
  if (breach) return <BeforeAndAfter {...breach} output={output} />;
  const calls = recording.calls.filter((call) => call.step <= step).slice(-CALLS_SHOWN);
  if (calls.length === 0) return <EmptyState title="No call of the subject yet" />;
  return (
    <ScrollArea label="Calls so far">
      <Table
        label="Calls so far"
        columns={COLUMNS}
        rows={calls.reverse()}
        rowKey={(call) => call.step}
        selectedKey={step}
        onSelect={(call) => seek(call.step)}
      />
    </ScrollArea>
  );
}

function Findings({ recording: { totals }, run, step, seek }: Props): ReactNode {
  const measures = subjectMeasures(totals);
  return (
    <ScrollArea label="What the run found">
      {run.violations.length > 0 && (
        <Section title="Violations">
          {run.violations.map((violation) => (
            <button
              key={violation.invariant}
              type="button"
              className="pickable subject-violation"
              aria-current={violation.step === step || undefined}
              onClick={() => seek(violation.step)}
            >
              <span className="mono">{violation.invariant}</span>{' '}
              <span className="muted small">step {formatCount(violation.step)}</span>
              <SafeText as="div" className="small" text={violation.message} />
            </button>
          ))}
        </Section>
      )}
      <InvariantBoard run={run} step={step} />
      {run.violations.length === 0 && measures.length > 0 && (
        <Section title="Measures" aside={<span className="muted small">simulated</span>}>
          <div className="subject-measures">
            <Facts items={measures} />
          </div>
        </Section>
      )}
    </ScrollArea>
  );
}

export function CallsStage(props: StageProps): ReactNode {
  const query = useRecording(props.run);
  return (
    <Loaded query={query}>
      {(recording) => (
        <div className="pane">
          <div className="subject-headline row">
            <strong className="spacer">{headlineOf(props.run, recording)}</strong>
            {recording.shrunk && (
              <Button small variant="primary" onClick={() => updateRoute({ tab: 'shrunk' })}>
                Show it in {plural(recording.shrunk.messages, 'message')}
              </Button>
            )}
          </div>
          <Split id="replay-overview" initial="72%" min={280}>
            <Split id="replay-subject" direction="vertical" initial="32%" min={120}>
              <Chart {...props} recording={recording} />
              <AtStep {...props} recording={recording} />
            </Split>
            <Findings {...props} recording={recording} />
          </Split>
        </div>
      )}
    </Loaded>
  );
}
