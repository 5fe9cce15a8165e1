import type { Command } from 'commander';
import { compareOptionsSchema } from '../../shared/model/compare';
import { MemscopeError } from '../../shared/model/errors';
import { compareSessions } from '../host/handlers/compare-report';
import { mainSessionIds } from '../importers/choose-session';
import { compareReport } from './compare-report';
import { printResult } from './output';
import { type SubjectFlags, shrunkFolder, subjectsOf } from './replay/subject-options';
import { withImported } from './run';

interface CompareFlags extends SubjectFlags {
  budget?: number[];
  policy?: string[];
  subject?: string[];
  subjectCommand?: string[];
}

export async function compareCommand(command: Command, path: string): Promise<void> {
  const flags = command.opts<CompareFlags>();
  const parsed = compareOptionsSchema.safeParse({ budgets: flags.budget, policies: flags.policy });
  if (!parsed.success) throw new MemscopeError('bad-input', parsed.error.issues[0]?.message ?? '');
  const subjects = subjectsOf(flags.subject ?? [], flags.subjectCommand ?? [], flags);
  const report = await withImported(command, path, (opened) =>
    compareSessions(
      opened,
      mainSessionIds(opened.store, opened.choice),
      parsed.data,
      subjects,
      shrunkFolder(path),
    ),
  );
  printResult(command, report, () => compareReport(report));
  // The row of a subject that stopped answering does not show what it would do.
  const violations = report.policies.flatMap((row) => row.violations ?? []);
  if (violations.some(({ invariant }) => invariant === 'answers')) process.exitCode = 1;
}
