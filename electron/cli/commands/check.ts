import type { Command } from 'commander';
import { type CheckReport, SEVERITIES } from '../../../shared/model/findings';
import { withLogArgument } from '../arguments';
import { formatCount, formatPlace } from '../format';
import { printResult } from '../output';

export default function checkCommand(program: Command): void {
  withLogArgument(program.command('check'))
    .description('check a log, or every session of a folder or export; exits with 1 if one is damaged')
    .action(async (path: string, _options: object, command: Command) => {
      const { forEachSession } = await import('../run');
      const reports = await forEachSession(command, path, ({ call, id }) =>
        call('check.report', { id, fresh: true }),
      );
      const findings = reports.flatMap((report) => report.findings);
      printResult(command, { findings }, () => checkText(findings, reports.length));
      if (findings.some(({ severity }) => severity === 'error')) process.exitCode = 1;
    });
}

function checkText(findings: CheckReport['findings'], sessions: number): string {
  const scope = sessions > 1 ? ` in ${formatCount(sessions)} sessions` : '';
  if (findings.length === 0) return `No findings${scope}.`;
  const listed = findings.map(({ session, severity, rule, step, line, message, evidence }) =>
    [
      `${severity}: ${rule} at ${formatPlace(step, line)}${sessions > 1 ? ` of session ${session}` : ''}`,
      `  ${message}`,
      ...evidence.map(
        (it) => `    ${it.text}${it.step === undefined ? '' : ` at ${formatPlace(it.step, it.line)}`}`,
      ),
    ].join('\n'),
  );
  const explanations = new Set(findings.map(({ rule, explanation }) => `${rule}: ${explanation}`));
  const counts = SEVERITIES.map(
    (name) => `${name} ${findings.filter(({ severity }) => severity === name).length}`,
  );
  return [...listed, ...explanations, `Findings${scope}: ${counts.join(', ')}`].join('\n\n');
}
