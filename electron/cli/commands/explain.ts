import { type Command, Option } from 'commander';
import { type Explanation, SOURCE_STATE_LABELS } from '../../../shared/model/diagnosis';
import { wholeNumber, withLogArgument } from '../arguments';
import { formatPlace } from '../format';
import { printResult } from '../output';

export default function explainCommand(program: Command): void {
  withLogArgument(program.command('explain'))
    .description('show what the agent once knew about a step, and whether it could still see that')
    .addOption(new Option('--step <n>', 'the step, from 0').argParser(wholeNumber).conflicts('line'))
    .option('--line <n>', 'or its line in the log, from 1', wholeNumber)
    .action(async (path: string, { step, line }: { step?: number; line?: number }, command: Command) => {
      const { withPath } = await import('../run');
      await withPath(command, path, async ({ call, id }) => {
        const explanation = await call('loss.explain', { id, step, line, fresh: true });
        printResult(command, explanation, () => explanationText(explanation));
      });
    });
}

function explanationText({ step, line, sources }: Explanation): string {
  if (sources.length === 0) return `Nothing before ${formatPlace(step, line)} resembles it.`;
  const passages = sources.map(
    (source) =>
      `  ${SOURCE_STATE_LABELS[source.state]}: ${source.kind} at ${formatPlace(source.step, source.line)}\n    ${source.text}`,
  );
  return [`What the agent once knew about ${formatPlace(step, line)}, best first:`, ...passages].join('\n\n');
}
