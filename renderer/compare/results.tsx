import type { ReactNode } from 'react';
import {
  COMPARE_CAVEAT,
  type Comparison,
  compareHeadline,
  compareNotes,
  type NeededFact,
  type PolicyResult,
} from '../../shared/model/compare';
import { updateRoute, useRoute } from '../app/router';
import { StepLink } from '../compaction/step-link';
import { ColorSwatch } from '../tree/legend';
import {
  Badge,
  type Column,
  EmptyState,
  formatCompact,
  formatCount,
  formatPercent,
  NotLogged,
  plural,
  SafeText,
  ScrollArea,
  Section,
  Spacer,
  Split,
  Table,
  Tokens,
} from '../ui';
import { Curve } from './curve';
import { useOrder } from './order';

const keyOf = ({ name, budget }: PolicyResult): string => `${name}-${budget}`;
const titleOf = ({ name, budget }: PolicyResult): string =>
  name === 'recorded' || budget === null ? name : `${name} at ${formatCompact(budget)}`;

function factsKept({ facts }: PolicyResult, needed: number): ReactNode {
  if (needed === 0) return <span className="muted">none needed</span>;
  return (
    <span className="number">
      {facts.unknown > 0 && 'at least '}
      {/* Rounded down, so that 100% means all. */}
      {Math.floor((100 * facts.kept) / needed)}%{' '}
      <span className="muted small">
        {formatCount(facts.kept)} of {formatCount(needed)}
      </span>
    </span>
  );
}

function columnsOf(
  comparison: Comparison,
  sortBy: ReturnType<typeof useOrder>['sortBy'],
): Column<PolicyResult>[] {
  return [
    {
      title: 'Policy',
      sort: sortBy('policy'),
      cell: (policy) => (
        <span className="row compare-policy">
          {titleOf(policy)}
          {policy.best && <Badge tone="success">best</Badge>}
          {policy.provenance === 'estimated' && <span className="muted small">estimated</span>}
        </span>
      ),
    },
    { title: 'Context', width: '20%', cell: (policy) => <Curve comparison={comparison} policy={policy} /> },
    {
      title: 'Peak',
      sort: sortBy('peak'),
      align: 'end',
      cell: ({ peakTokens, provenance, callsOverBudget }) => (
        <>
          {callsOverBudget > 0 && <Badge tone="danger">{plural(callsOverBudget, 'call')} over budget</Badge>}{' '}
          <Tokens value={peakTokens} provenance={provenance} compact />
        </>
      ),
    },
    {
      title: 'Compactions',
      sort: sortBy('compactions'),
      align: 'end',
      cell: ({ compactions }) => formatCount(compactions),
    },
    {
      title: 'Input tokens',
      sort: sortBy('input'),
      align: 'end',
      cell: ({ inputTokens, provenance }) => <Tokens value={inputTokens} provenance={provenance} compact />,
    },
    {
      title: 'Cached',
      sort: sortBy('cached'),
      align: 'end',
      cell: ({ cachedShare }) => (cachedShare === null ? <NotLogged /> : formatPercent(cachedShare)),
    },
    {
      title: 'Needed facts kept',
      sort: sortBy('facts'),
      align: 'end',
      cell: (policy) => factsKept(policy, comparison.neededFacts),
    },
  ];
}

function LostFact({ fact }: { fact: NeededFact }): ReactNode {
  return (
    <li>
      <SafeText as="div" className="mono" text={fact.text} max={200} />
      <div className="muted small">
        {fact.kind}, from <StepLink step={fact.sourceStep} />, used at{' '}
        <StepLink step={fact.step} line={fact.line} />
      </div>
    </li>
  );
}

function LostFacts({ policy }: { policy: PolicyResult }): ReactNode {
  const { facts, lostFacts } = policy;
  return (
    <Section title={`Needed later, and gone: ${formatCount(facts.lost)}`}>
      {facts.lost === 0 && (
        <p className="muted">
          {facts.unknown > 0
            ? `${plural(facts.unknown, 'fact')} may or may not be in a summary that cannot be read.`
            : 'No fact was missing from the window when it was needed.'}
        </p>
      )}
      <ul className="compare-facts">
        {lostFacts.map((fact) => (
          <LostFact key={`${fact.step} ${fact.kind} ${fact.text}`} fact={fact} />
        ))}
      </ul>
      {facts.lost > lostFacts.length && <p className="muted">The first {lostFacts.length} are listed.</p>}
    </Section>
  );
}

export function Results({ comparison }: { comparison: Comparison }): ReactNode {
  const { policies, calls } = comparison;
  const selection = useRoute((route) => route.selection);
  const selected =
    policies.find((policy) => keyOf(policy) === selection) ??
    policies.find(({ best }) => best) ??
    policies[1];
  const { sorted, sortBy } = useOrder();
  if (calls === 0 || !selected) {
    return <EmptyState title="Nothing to compare">This session has no model call.</EmptyState>;
  }
  return (
    <Split id="compare" direction="vertical" initial="56%" min={140}>
      <ScrollArea label="Policies">
        <p className="compare-headline">{compareHeadline(comparison)}</p>
        <Table
          label="Policies"
          columns={columnsOf(comparison, sortBy)}
          rows={sorted(policies)}
          rowKey={keyOf}
          selectedKey={keyOf(selected)}
          onSelect={(policy) => updateRoute({ selection: keyOf(policy) })}
        />
        <p className="padded muted small">{[COMPARE_CAVEAT, ...compareNotes(comparison)].join(' ')}</p>
      </ScrollArea>
      <Split id="compare-policy" initial="66%" min={240}>
        <div className="pane">
          <div className="row compare-title">
            <h2>{titleOf(selected)}</h2>
            <span className="muted small truncate">
              context in tokens at each of {plural(calls, 'call')}, by step
            </span>
            <Spacer />
            <span className="muted small">
              <ColorSwatch color="kind-unlogged" /> recorded
            </span>
            {selected.triggerTokens !== null && (
              <span className="muted small">
                <ColorSwatch color="warning" /> trigger
              </span>
            )}
          </div>
          <Curve comparison={comparison} policy={selected} large />
        </div>
        <ScrollArea key={keyOf(selected)} label="Lost facts">
          <LostFacts policy={selected} />
        </ScrollArea>
      </Split>
    </Split>
  );
}
