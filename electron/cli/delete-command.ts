import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import {
  DERIVED_KINDS,
  type DeletionPlan,
  type Derived,
  type DerivedKind,
} from '../../shared/model/deletion';
import { MemscopeError } from '../../shared/model/errors';
import { NOTE_FILES } from '../../shared/model/memory';
import { oneLine } from '../support/text';
import { printNotice, printResult } from './output';
import { withStore } from './run';

export interface DeleteOptions {
  withDerived?: boolean;
  keepDerived?: boolean;
  dryRun?: boolean;
}

const NOTE_SHOWN_CHARS = 100;

export function runDelete(command: Command, id: string, options: DeleteOptions): Promise<void> {
  return withStore(command, async ({ call }) => {
    const plan = await call('library.planDeletion', { id });
    const offered = DERIVED_KINDS.filter((kind) => plan.derived[kind].length > 0);
    if (options.dryRun) {
      const lines = [
        `Deleting would erase ${wholeOf(id, plan)}.`,
        ...listing('These came from it:', plan.derived, offered),
      ];
      return printResult(command, { deleted: null, ...plan, alsoDeleted: [] }, () => lines.join('\n'));
    }

    const canAsk = process.stdin.isTTY && process.stderr.isTTY && !command.optsWithGlobals().json;
    let alsoDelete = options.withDerived ? offered : [];
    if (canAsk && !options.withDerived && !options.keepDerived) alsoDelete = await ask(plan.derived, offered);
    await call('library.delete', { id, alsoDelete });

    const kept = offered.filter((kind) => !alsoDelete.includes(kind));
    const lines = [
      `Deleted ${wholeOf(id, plan)}.`,
      ...listing('These came from it, and are deleted too:', plan.derived, alsoDelete),
      ...listing('These came from it and are kept. They may hold some of its text:', plan.derived, kept),
      ...(kept.length > 0 ? ['To delete them too, run this command again with --with-derived.'] : []),
    ];
    printResult(command, { deleted: id, ...plan, alsoDeleted: alsoDelete }, () => lines.join('\n'));
  });
}

/** Ctrl-C or Ctrl-D at any question deletes nothing. */
async function ask(derived: Derived, offered: DerivedKind[]): Promise<DerivedKind[]> {
  if (offered.length === 0) return [];
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answers = terminal[Symbol.asyncIterator]();
  const chosen: DerivedKind[] = [];
  try {
    for (const kind of offered) {
      printNotice(listing('From this session, and may hold some of its text:', derived, [kind]).join('\n'));
      terminal.setPrompt(`Delete the ${derived[kind].length === 1 ? kind.slice(0, -1) : kind} too? [y/N] `);
      terminal.prompt();
      const answer = await answers.next();
      if (answer.done) throw new MemscopeError('cancelled', 'Nothing was deleted.');
      if (/^y(es)?$/i.test(answer.value.trim())) chosen.push(kind);
    }
    return chosen;
  } finally {
    terminal.close();
  }
}

function wholeOf(id: string, { subagents, replays }: DeletionPlan): string {
  const parts = Object.entries({ subagent: subagents.length, replay: replays })
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${count} ${name}${count === 1 ? '' : 's'}`);
  return parts.length === 0 ? id : `${id}, with ${parts.join(' and ')}`;
}

function listing(
  heading: string,
  { forks, notes, procedures, pins }: Derived,
  kinds: DerivedKind[],
): string[] {
  const names: Record<DerivedKind, string[]> = {
    forks: forks.map(({ id, title, relation }) => `${relation ?? 'fork'} ${id}${title ? `: ${title}` : ''}`),
    notes: notes.map(
      ({ target, content }) => `note in ${NOTE_FILES[target]}: ${oneLine(content, NOTE_SHOWN_CHARS)}`,
    ),
    procedures: procedures.map(
      ({ filename, shared }) => `procedure ${filename}${shared ? ' (also learned elsewhere)' : ''}`,
    ),
    pins: pins.map(({ text }) => `pin of the project: ${oneLine(text, NOTE_SHOWN_CHARS)}`),
  };
  return kinds.length === 0
    ? []
    : [heading, ...kinds.flatMap((kind) => names[kind].map((name) => `  ${name}`))];
}
