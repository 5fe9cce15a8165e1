import type { ReactNode } from 'react';
import { HARM_LABELS } from '../../shared/model/diagnosis';
import { MISHAP_LABELS } from '../../shared/model/insight-words';
import type { Insights } from '../../shared/model/insights';
import { COMPACTION_TAB } from '../compaction/current';
import { VerdictBadge } from '../compaction/verdict-badge';
import { Badge, formatCount, SafeText, Section, Table } from '../ui';
import { PlaceLink } from './parts';
import { EvidenceList } from './suggestions';
import { focusOn, useFocusedName } from './view';

export function WorstCompactions({ insights: { compactions } }: { insights: Insights }): ReactNode {
  return (
    <Section title="The worst compactions">
      {compactions.length === 0 && <p className="muted">No compaction here was found harmful or costly.</p>}
      {compactions.map((one) => (
        <div key={`${one.session} ${one.step}`} className="insights-entry">
          <VerdictBadge verdict={one.verdict} />
          <div>
            <SafeText as="p" text={one.headline} max={400} />
            <PlaceLink place={one} tab={COMPACTION_TAB} />
          </div>
        </div>
      ))}
    </Section>
  );
}

export function Recurrences({ insights: { harms, recurring } }: { insights: Insights }): ReactNode {
  const focused = useFocusedName('harm');
  return (
    <Section title="What recurs">
      {harms.length + recurring.length === 0 && (
        <p className="muted">No harm, correction or failure recurs here.</p>
      )}
      {recurring.map(({ kind, text, sessions, evidence }) => (
        <div key={`${kind} ${text}`} className="insights-entry">
          <Badge>{MISHAP_LABELS[kind]}</Badge>
          <div>
            <SafeText as="p" text={text} max={400} />
            <EvidenceList sessions={sessions} evidence={evidence} />
          </div>
        </div>
      ))}
      {harms.length > 0 && (
        <Table
          label="Harms after compactions"
          columns={[
            { title: 'Harm after a compaction', cell: ({ name }) => HARM_LABELS[name] },
            { title: 'Times', align: 'end', cell: ({ count }) => formatCount(count) },
            { title: 'Sessions', align: 'end', cell: ({ sessions }) => formatCount(sessions) },
          ]}
          rows={harms}
          rowKey={({ name }) => name}
          selectedKey={focused}
          onSelect={({ name }) => focusOn({ kind: 'harm', name })}
        />
      )}
    </Section>
  );
}
