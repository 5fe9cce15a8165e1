import { GitCompareArrows } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { STRATEGY_NAMES } from '../../shared/model/compaction-settings';
import { type Comparison, compareOptionsSchema } from '../../shared/model/compare';
import { messageOf } from '../../shared/model/errors';
import type { Job } from '../../shared/model/job';
import type { SessionProps } from '../app/feature';
import { cancelJob } from '../app/jobs';
import { useRoute } from '../app/router';
import { useOnce } from '../app/use-once';
import {
  Button,
  Checkbox,
  EmptyState,
  ErrorState,
  formatCount,
  Input,
  Meter,
  Problem,
  Spacer,
  Toolbar,
} from '../ui';
import { Results } from './results';
import {
  optionsInAddress,
  parseBudgets,
  restoreComparison,
  startComparison,
  useComparisonJob,
  useComparisons,
} from './state';

/** A longer session takes long enough that it should be asked for. */
const MAX_STEPS_TO_START_UNASKED = 10_000;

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
  const { id, steps, complete } = session;
  const latest = useComparisons((comparisons) => comparisons[id]?.options);
  const job = useComparisonJob(id);
  const address = useRoute(({ params }) => `${params.budgets} ${params.policies}`);
  const [problem, setProblem] = useState<string | null>(null);

  const show = useOnce(async (given: object, isAsked: boolean) => {
    const parsed = compareOptionsSchema.safeParse(given);
    setProblem(parsed.error?.issues[0]?.message ?? null);
    if (!parsed.success) return;
    try {
      if (!isAsked && (await restoreComparison(id, parsed.data))) return;
      if (isAsked || steps <= MAX_STEPS_TO_START_UNASKED) await startComparison(id, parsed.data);
    } catch (error) {
      setProblem(messageOf(error));
    }
  });
  const followAddress = useEffectEvent(() => show(optionsInAddress() ?? latest ?? {}, false));
  // biome-ignore lint/correctness/useExhaustiveDependencies: another address asks for another comparison
  useEffect(() => {
    if (complete) followAddress();
  }, [complete, address]);
  const shown = compareOptionsSchema.safeParse(optionsInAddress() ?? latest ?? {}).data;
  const defaultBudget = latest?.budgets.length === 0 ? job?.result?.policies[1]?.budget : null;

  return (
    <>
      <form
        key={address}
        aria-label="Comparison"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          show({ budgets: parseBudgets(String(form.get('budgets'))), policies: form.getAll('policy') }, true);
        }}
      >
        <Toolbar className="compare-form">
          {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
          <label className="row">
            Budgets
            <Input
              name="budgets"
              title="In tokens. Give several to compare them, such as 50k, 100k."
              defaultValue={shown?.budgets.join(', ')}
              placeholder={
                defaultBudget ? `${formatCount(defaultBudget)} (automatic)` : 'Automatic, or 50k, 100k'
              }
            />
          </label>
          {STRATEGY_NAMES.map((name) => (
            <Checkbox
              key={name}
              name="policy"
              value={name}
              label={name}
              defaultChecked={shown?.policies.includes(name) ?? true}
            />
          ))}
          <Button
            type="submit"
            variant="primary"
            icon={GitCompareArrows}
            onClick={(event) => event.detail > 1 && event.preventDefault()}
          >
            Compare
          </Button>
          <Spacer />
          {job?.result && job.result.steps !== steps && (
            <span className="muted small">The session has grown since.</span>
          )}
        </Toolbar>
      </form>
      <Problem banner text={problem} />
      <Outcome job={job} />
    </>
  );
}
