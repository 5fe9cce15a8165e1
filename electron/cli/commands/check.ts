import type { Command } from 'commander';
import { type Finding, SEVERITIES } from '../../../shared/model/findings';
import { sessionOption } from '../arguments';
import { formatPlace } from '../format';
import { printResult } from '../output';

export default function checkCommand(program: Command): void {
  program
    .command('check')
    .description('check a session against the rules; exits 1 if it is damaged')
    .argument('<path>', 'a log, or a folder of them')
    .addOption(sessionOption())
    .action(async (path: string, _options: object, command: Command) => {
      const [{ withPath }, { sessionFindings }] = await Promise.all([
        import('../run'),
        import('../../analysis/findings/findings'),
      ]);
      await withPath(command, path, ({ reader }) => {
        const findings = sessionFindings(reader);
        printResult(command, { findings }, () => checkReport(findings));
        if (findings.some(({ severity }) => severity === 'error')) process.exitCode = 1;
      });
    });
}

function checkReport(findings: Finding[]): string {
  if (findings.length === 0) return 'No findings.';
  const listed = findings.map(({ severity, rule, step, line, message, evidence }) =>
    [
      `${severity}: ${rule} at ${formatPlace(step, line)}`,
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
  return [...listed, ...explanations, `Findings: ${counts.join(', ')}`].join('\n\n');
}
