import type { ReplayReport } from '../../../shared/model/replay-report';
import {
  type Shrunk,
  type SubjectTotals,
  subjectMeasures,
  type WindowLine,
} from '../../../shared/model/replay-subject';
import { oneLine } from '../../support/text';
import { formatCount } from '../format';
import { formatTable } from '../table';
import { boardOf, breachLines, replayedLine } from './report';

const TEXT_CHARS = 60;
const MAX_LINES = 40;
const MARKS: Record<WindowLine['fate'], string> = { kept: ' ', changed: '~', dropped: '-', new: '+' };

function windowText(title: string, lines: WindowLine[]): string[] {
  const rows = lines
    .slice(0, MAX_LINES)
    .map(({ role, text, callIds, tokens, fate, atFault }) => [
      `${atFault ? '>' : ' '} ${MARKS[fate]} ${role}`,
      formatCount(tokens),
      callIds.join(' '),
      oneLine(text, TEXT_CHARS),
    ]);
  const tokens = lines.reduce((sum, line) => sum + line.tokens, 0);
  return [
    `${title} (${formatCount(tokens)} tokens):`,
    ...(rows.length > 0 ? formatTable(['', ' ', '', ''], rows).split('\n').slice(1) : ['    no messages']),
    ...(lines.length > MAX_LINES ? [`    and ${formatCount(lines.length - MAX_LINES)} more`] : []),
  ];
}

export function shrunkLines(shrunk: Shrunk): string[] {
  const { messages, invariant, budgetTokens, before, after } = shrunk;
  return [
    `A log of ${formatCount(messages)} ${messages === 1 ? 'message' : 'messages'} breaks ${invariant} at a budget of ${formatCount(budgetTokens)}. ${shrunk.message}`,
    '',
    ...windowText('Before', before),
    ...(after ? windowText('After', after) : []),
    '',
    ...(shrunk.masked ? [] : ['Its secrets are not masked, since the violation goes away with them.']),
    `Reproduce it with: ${shrunk.command}`,
  ];
}

function endingLines(
  { violations, shrunk, inconclusive }: ReplayReport,
  { calls, triggerTokens }: SubjectTotals,
): string[] {
  const [first] = violations;
  if (!first && calls > 0)
    return [inconclusive ? `Inconclusive. ${inconclusive}` : 'No invariant was violated.'];
  if (!first)
    return [
      `Inconclusive. The subject was never called, because the window stayed under the trigger of ${formatCount(triggerTokens)} tokens. Try a smaller --budget.`,
    ];
  return [
    ...violations.flatMap(breachLines),
    '',
    ...(shrunk
      ? shrunkLines(shrunk)
      : ['The log could not be shrunk, because the subject did not do the same again.']),
    `Repeat the whole run with: ${first.command}`,
  ];
}

export function subjectReport(json: ReplayReport, totals: SubjectTotals): string {
  const counts = `calls ${formatCount(totals.calls)}, compactions ${formatCount(json.batches)}, summarizer calls ${formatCount(json.summarizerCalls)}`;
  const measures = json.violations.length > 0 ? [] : subjectMeasures(totals);
  return [
    replayedLine(json, counts),
    ...measures.map(([label, value]) => `${label}: ${value}`),
    '',
    boardOf(json),
    '',
    ...endingLines(json, totals),
  ].join('\n');
}
