import { diffLines } from 'diff';
import { type ReactNode, useState } from 'react';
import { AUTHOR_LABELS } from '../../../shared/model/memory';
import { type ProcedureVersion, TEXT_FIELDS, TEXT_LABELS } from '../../../shared/model/procedures';
import { formatDateTime, SafeText, Section, Select } from '../../ui';

/** Any two versions, by default the last two. */
export function VersionDiff({ versions }: { versions: ProcedureVersion[] }): ReactNode {
  const [from, setFrom] = useState(versions.length - 2);
  const [to, setTo] = useState(versions.length - 1);
  const picker = (label: string, value: number, onChange: (index: number) => void): ReactNode => (
    <Select aria-label={label} value={value} onChange={(index) => onChange(Number(index))}>
      {versions.map(({ version, author, updatedAt }, index) => (
        <option key={version} value={index}>
          Version {version}, {AUTHOR_LABELS[author]}, {formatDateTime(updatedAt)}
        </option>
      ))}
    </Select>
  );
  return (
    <>
      <div className="section">
        <div className="row">
          {picker('Earlier version', from, setFrom)} → {picker('Later version', to, setTo)}
        </div>
      </div>
      {TEXT_FIELDS.map((field) => (
        <Section key={field} title={TEXT_LABELS[field]}>
          <LineDiff before={versions[from]?.[field] ?? ''} after={versions[to]?.[field] ?? ''} />
        </Section>
      ))}
    </>
  );
}

function LineDiff({ before, after }: { before: string; after: string }): ReactNode {
  if (before === after) return <p className="muted">Unchanged.</p>;
  return (
    <div className="box diff memory-diff mono pre">
      {diffLines(`${before}\n`, `${after}\n`).map(({ value, added, removed }, at) => {
        const Part = added ? 'ins' : removed ? 'del' : 'span';
        const sign = added ? '+ ' : removed ? '− ' : '  ';
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: the parts have no identity but their place
          <Part key={at}>
            <SafeText text={value.slice(0, -1).replace(/^/gm, sign)} />
          </Part>
        );
      })}
    </div>
  );
}
