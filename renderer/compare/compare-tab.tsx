import { GitCompareArrows } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { DEFAULT_COMPACTION_SETTINGS, STRATEGY_NAMES } from '../../shared/model/compaction-settings';
import { type Comparison, compareOptionsSchema } from '../../shared/model/compare';
import { messageOf } from '../../shared/model/errors';
import type { Job } from '../../shared/model/job';
import type { SessionProps } from '../app/feature';
import { cancelJob, useJob } from '../app/jobs';
import { Button, Checkbox, EmptyState, ErrorState, Input, Meter, Notice, Spacer, Toolbar } from '../ui';
import { Results } from './results';
import { startComparison, useComparisons } from './state';

/** A longer session takes long enough that it should be asked for. */
const MAX_STEPS_TO_START_UNASKED = 10_000;
const UNITS: Record<string, number> = { k: 1e3, m: 1e6 };

/** "50k, 100,000" gives two. What is no number is left for the schema to refuse. */
function parseBudgets(text: string): number[] {
  return text
    .toLowerCase()
    .replace(/(?<=\d)[,_](?=\d{3}\b)/g, '')
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((word) => Math.round(Number(word.replace(/[km]$/, '')) * (UNITS[word.slice(-1)] ?? 1)));
}

function Outcome({ job }: { job: Job<Comparison> | null }): ReactNode {
  if (job?.result) return <Results comparison={job.result} />;
  if (job?.error) return <ErrorState error={job.error.message} />;
  if (job?.state === 'running') {
    return (
      <EmptyState
        title="Running the policies…"
        action={<Button onClick={() => cancelJob(job.id)}>Cancel</Button>}
      >
        <Meter label="Comparing" value={job.progress.done} max={job.progress.total} width={240} />
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={GitCompareArrows} title="What would another policy have done?">
      Compare runs this session through each policy at each budget, beside what really happened.
    </EmptyState>
  );
}

export function CompareTab({ session }: SessionProps): ReactNode {
  const { id, steps, complete, limitTokens } = session;
  const latest = useComparisons((comparisons) => comparisons[id]);
  const job = useJob(latest?.job);
  const [problem, setProblem] = useState<string | null>(null);

  function start(given: object): void {
    const parsed = compareOptionsSchema.safeParse(given);
    setProblem(parsed.error?.issues[0]?.message ?? null);
    if (parsed.success) startComparison(id, parsed.data).catch((error) => setProblem(messageOf(error)));
  }
  const startUnasked = useEffectEvent(() => {
    if (!latest && steps <= MAX_STEPS_TO_START_UNASKED) start({});
  });
  useEffect(() => {
    if (complete) startUnasked();
  }, [complete]);

  return (
    <>
      <form
        aria-label="Comparison"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          start({ budgets: parseBudgets(String(form.get('budgets'))), policies: form.getAll('policy') });
        }}
      >
        <Toolbar className="compare-form">
          {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
          <label className="row">
            Budgets
            <Input
              name="budgets"
              title="In tokens. Give several to compare them, such as 50k, 100k."
              defaultValue={
                latest?.options.budgets.join(', ') ||
                (limitTokens ?? DEFAULT_COMPACTION_SETTINGS.budgetTokens)
              }
              placeholder="50k, 100k"
            />
          </label>
          {STRATEGY_NAMES.map((name) => (
            <Checkbox
              key={name}
              name="policy"
              value={name}
              label={name}
              defaultChecked={latest?.options.policies.includes(name) ?? true}
            />
          ))}
          <Button type="submit" variant="primary" icon={GitCompareArrows}>
            Compare
          </Button>
          <Spacer />
          {job?.result && job.result.steps !== steps && (
            <span className="muted small">The session has grown since.</span>
          )}
        </Toolbar>
      </form>
      {problem && (
        <Notice banner tone="danger">
          {problem}
        </Notice>
      )}
      <Outcome job={job} />
    </>
  );
}
