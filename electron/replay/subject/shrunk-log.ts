import { hash } from 'node:crypto';
import { basename, join } from 'node:path';
import { parseReplaySpec, withSubject } from '../../../shared/model/replay';
import type { Shrunk, SubjectCode } from '../../../shared/model/replay-subject';
import { inertJson } from '../../support/inert-text';
import { saveFiles } from '../../support/save-files';
import { commandFor } from '../command-line';
import type { ShrunkTarget } from '../simulation';
import type { Reproduction } from './shrink';
import { describeChange } from './window';

/** A message array has no place for the budget at which it breaks, so its name says it. */
export function budgetInName(path: string): number | undefined {
  const budget = /^shrunk-[a-z-]+-budget-(\d+)-[0-9a-f]{8}\.json$/.exec(basename(path))?.[1];
  return budget === undefined ? undefined : Number(budget);
}

export function saveShrunk(
  { messages, settings, call, breach, masked }: Reproduction,
  code: SubjectCode,
  target: ShrunkTarget,
): Shrunk {
  const { budgetTokens, summarizer } = settings;
  const text = `${inertJson(messages, 2)}\n`;
  const checksum = hash('sha256', text).slice(0, 8);
  const name = `shrunk-${breach.invariant}-budget-${budgetTokens}-${checksum}.json`;
  const file = 'file' in target ? target.file : join(target.folder, name);
  saveFiles([[file, text]], { overwrite: true });
  const spec = parseReplaySpec({
    source: { type: 'session', id: file },
    summarizer,
    engine: { budget: budgetTokens },
  });
  // The file has one session, whose id is not known before it is read.
  const again = withSubject({ ...spec, source: { type: 'session', id: '' } }, { ...settings, code });
  return {
    messages: messages.length,
    file,
    invariant: breach.invariant,
    message: breach.message,
    budgetTokens,
    command: commandFor(again, { path: file }),
    masked,
    ...describeChange(call.before, call.after, breach.culprit),
  };
}
