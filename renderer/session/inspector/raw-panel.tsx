import { type ReactNode, useState } from 'react';
import type { RawRecord } from '../../../shared/api/calls/session';
import { usePacedCall } from '../../app/calls';
import {
  Checkbox,
  CodeBlock,
  CopyButton,
  clip,
  EmptyState,
  formatBytes,
  formatCount,
  Loaded,
  Section,
} from '../../ui';
import { parseExact } from '../exact-json';
import type { TranscriptTabProps } from '../selection';

const MAX_SHOWN_LENGTH = 50_000;

function indented(text: string): string {
  try {
    return JSON.stringify(parseExact(text), null, 2);
  } catch {
    return text;
  }
}

export function RawPanel({ session, selected }: TranscriptTabProps): ReactNode {
  const query = usePacedCall('session.raw', { id: session.id, step: selected });
  const [indent, setIndent] = useState(true);
  return (
    <Loaded query={query}>
      {(records) =>
        records.length === 0 ? (
          <EmptyState title="No raw record">This step was not read from a file.</EmptyState>
        ) : (
          <>
            <div className="section">
              <Checkbox label="Indent JSON" checked={indent} onChange={setIndent} />
            </div>
            {records.map((record, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: records can share a line
              <RecordView key={index} record={record} indent={indent} />
            ))}
          </>
        )
      }
    </Loaded>
  );
}

function RecordView({ record, indent }: { record: RawRecord; indent: boolean }): ReactNode {
  const text = indent ? indented(record.text) : record.text;
  const aside = (
    <>
      <span className="muted small">{formatBytes(record.bytes)}</span>
      <CopyButton
        label={record.truncated ? 'Copy the start of the record' : 'Copy the record'}
        text={record.text}
      />
    </>
  );
  return (
    <Section title={record.line === null ? 'Record' : `Line ${formatCount(record.line)}`} aside={aside}>
      <CodeBlock text={clip(text, MAX_SHOWN_LENGTH)} />
      {(record.truncated || text.length > MAX_SHOWN_LENGTH) && (
        <span className="muted small">Only the start of this record is shown.</span>
      )}
    </Section>
  );
}
