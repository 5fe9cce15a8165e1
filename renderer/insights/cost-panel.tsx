import type { ReactNode } from 'react';
import { CARRIED_LABELS, caveatsOf, MISS_LABELS } from '../../shared/model/insight-words';
import type { InsightItem, Insights } from '../../shared/model/insights';
import { CARRIED_KINDS } from '../../shared/model/usage';
import { usePacedCall } from '../app/calls';
import { openSession, setStep } from '../app/router';
import type { TranscriptTabProps } from '../session/selection';
import { Facts, formatCount, Loaded, Loading, NotLogged, plural, SafeText, Section, Tokens } from '../ui';
import { ItemName } from './carrying';
import { PendingNotice, Usd } from './parts';
import { useInsights } from './use-insights';

const ITEMS = 5;

/** The inspector's view of the figures that Insights has for all sessions. */
export function CostPanel({ session, selected }: TranscriptTabProps): ReactNode {
  const { query, measuring } = useInsights({ session: session.id });
  if (session.origin === 'simulated')
    return <p className="padded muted">A simulated session made no real calls, so it has no cost.</p>;
  return (
    <>
      <StepCost id={session.id} step={selected} />
      {measuring.isStopped && <PendingNotice pending={query.data?.pending ?? 0} measuring={measuring} />}
      <Loaded query={query}>
        {(insights) =>
          insights.totals.sessions === 0 && insights.pending > 0 ? (
            !measuring.isStopped && <Loading label="Adding up…" />
          ) : (
            <SessionCost id={session.id} insights={insights} />
          )
        }
      </Loaded>
    </>
  );
}

function StepCost({ id, step }: { id: string; step: number }): ReactNode {
  const query = usePacedCall('insights.step', { id, step });
  return (
    <Section title={`Step ${step}`}>
      <Loaded query={query}>
        {({ call, carried }) => (
          <Facts
            items={[
              call !== null && ['Its call', <Usd key="value" value={call.costUsd} />],
              ['Carried by', carried.calls > 0 ? plural(carried.calls, 'later call') : 'no logged call'],
              carried.calls > 0 && [
                'Carrying cost',
                <span key="value">
                  <Usd value={carried.costUsd} estimated /> for{' '}
                  <Tokens value={carried.tokens} provenance="estimated" compact /> tokens
                </span>,
              ],
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function SessionCost({ id, insights }: { id: string; insights: Insights }): ReactNode {
  const { totals, carrying, cacheMisses, unusedTools } = insights;
  const subagents = totals.sessions - 1;
  const recorded = (value: number): ReactNode => <Tokens value={value} provenance="recorded" />;
  const list = <Item extends InsightItem>(
    title: string,
    items: Item[],
    nameOf: (item: Item) => ReactNode,
  ): ReactNode =>
    items.length > 0 && (
      <Section key={title} title={title}>
        <div className="block-list">
          {items.slice(0, ITEMS).map((item) => (
            <button
              key={item.name}
              type="button"
              className="pickable row block-list-item"
              title={`Go to the largest, at step ${item.step}`}
              onClick={() =>
                item.session === id ? setStep(item.step) : openSession(item.session, { step: item.step })
              }
            >
              <span className="truncate spacer">{nameOf(item)}</span>
              <span className="muted small">
                <Tokens value={item.tokens} provenance="estimated" compact />
              </span>
              <span className="insights-amount">
                <Usd value={item.costUsd} estimated />
              </span>
            </button>
          ))}
        </div>
      </Section>
    );
  return (
    <>
      <Section title={subagents > 0 ? `The session and ${plural(subagents, 'subagent')}` : 'The session'}>
        {totals.calls === 0 && totals.unloggedCalls > 0 ? (
          <p>
            Its usage is <NotLogged />.
          </p>
        ) : (
          <>
            <div className="row window-total">
              <strong>
                <Usd value={totals.costUsd} />
              </strong>
              <span className="muted small">at list price</span>
            </div>
            <Facts
              items={[
                ['Calls', formatCount(totals.calls)],
                ['Input', recorded(totals.inputTokens)],
                ['Read from cache', recorded(totals.cachedTokens)],
                ['Written to cache', recorded(totals.cacheWriteTokens)],
                ['Output', recorded(totals.outputTokens)],
              ]}
            />
            {caveatsOf(insights).map((caveat) => (
              <SafeText as="p" key={caveat} className="muted small" text={caveat} max={600} />
            ))}
          </>
        )}
      </Section>
      {CARRIED_KINDS.map((kind) =>
        list(
          `Carrying cost by ${kind === 'server' ? CARRIED_LABELS[kind] : CARRIED_LABELS[kind].toLowerCase()}`,
          carrying[kind],
          ({ name }) => <ItemName kind={kind} name={name} />,
        ),
      )}
      {list('Sent and never called', unusedTools ?? [], ({ name }) => (
        <SafeText text={name} max={200} />
      ))}
      {list('Cache misses', cacheMisses, ({ name, count }) => `${MISS_LABELS[name]} (${formatCount(count)})`)}
    </>
  );
}
