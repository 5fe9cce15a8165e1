import type { Command } from 'commander';
import { MemscopeError } from '../../shared/model/errors';
import { type SearchOptions, type SearchReport, searchReport } from '../host/handlers/search-report';
import { listSessions } from '../store/sessions';
import { append } from '../support/lists';
import { printResult, printWarning } from './output';
import { withStore } from './run';
import { formatTable } from './table';

export function runSearch(command: Command, text: string, options: SearchOptions): Promise<void> {
  if (text.trim() === '') throw new MemscopeError('bad-input', 'Give some text to search for.');
  return withStore(command, async (context) => {
    const found = await searchReport(context, text, options, printWarning);
    printResult(command, found, () => {
      if (found.hits.length > 0) return report(found);
      if (listSessions(context.store).length > 0) return 'Nothing matches.';
      return 'The store has no sessions: add some with "memscope import PATH".';
    });
  });
}

function report({ hits, more }: SearchReport): string {
  const tables = new Map<string, string[][]>();
  for (const { session, agent, title, exact, step, line, kind, tool, snippet } of hits) {
    const about = [session, agent, title, !exact && '(the words, in any order)'].filter(Boolean).join('  ');
    append(tables, about, [String(step), String(line ?? ''), tool ? `${kind} ${tool}` : kind, snippet]);
  }
  const sections = [...tables].map(
    ([about, rows]) => `${about}\n${formatTable(['Step ', 'Line ', 'Kind', 'Text'], rows, '  ')}`,
  );
  if (more) sections.push('There are more hits: raise --limit, or add a filter.');
  return sections.join('\n\n');
}
