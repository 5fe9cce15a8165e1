import { CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { INVARIANTS, type Run } from '../../shared/model/replay';
import { useCall } from '../app/calls';
import { formatCount, Section } from '../ui';

const STATES = {
  unchecked: { Icon: CircleDashed, tone: 'tone-neutral', label: 'not checked yet' },
  holds: { Icon: CircleCheck, tone: 'tone-success', label: 'holds' },
  violated: { Icon: CircleX, tone: 'tone-danger', label: 'violated' },
};

/** Each invariant of the run's policy, with how often it had been checked by this step. */
export function InvariantBoard({ run, step }: { run: Run; step: number }): ReactNode {
  const checks = useCall('replay.checks', { id: run.id, step }, { live: run.state !== 'running' }).data;
  return (
    <Section title="Invariants" aside={<span className="muted small">checks so far</span>}>
      <ul className="replay-board" aria-label="Invariants">
        {Object.entries(INVARIANTS[run.spec.policy]).map(([name, holdsWhen]) => {
          const count = checks?.[name] ?? 0;
          const isViolated = run.violations.some((one) => one.invariant === name && one.step <= step);
          const state = isViolated ? 'violated' : count > 0 ? 'holds' : 'unchecked';
          const { Icon, tone, label } = STATES[state];
          return (
            <li key={name} className={`row ${tone}`} data-state={state} title={holdsWhen}>
              <Icon size={14} role="img" aria-label={label} />
              <span className="mono spacer">{name}</span>
              <span className="number">{formatCount(count)}</span>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
