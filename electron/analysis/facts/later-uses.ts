import type { Fact, FactKind, NeedReason } from '../../../shared/model/loss';
import { append } from '../../support/lists';
import { firstAfter } from '../by-step';
import { FILE_KEY, type Mention } from './mentions';
import { Repeats } from './repeats';

const REASONS: Partial<Record<FactKind, NeedReason>> = {
  'file-read': 'read-again',
  'file-edited': 'read-again',
  search: 'searched-again',
  url: 'fetched-again',
};

/** Where calls and user messages come back to a fact. Build it once, and ask about any number of cuts. */
export class LaterUses {
  private readonly namings = new Map<string, Mention[]>();
  private readonly calls = new Map<string, Mention[]>();
  private readonly repeats = new Repeats();

  /** The mentions of each step, in step order. */
  constructor(steps: Iterable<readonly Mention[]>) {
    for (const mentions of steps) {
      for (const mention of mentions) {
        if (mention.by === 'harness') continue;
        if (isSaid(mention)) this.repeats.add(mention);
        else if (mention.by === 'call') append(this.calls, mention.key, mention);
        else if (mention.by === 'user' || mention.by === 'argument')
          append(this.namings, mention.key, mention);
      }
    }
  }

  firstUse(fact: Fact, afterStep: number): Mention | null {
    if (isSaid(fact)) return this.repeats.first(fact, afterStep);
    const [call] = following(this.calls.get(fact.key), afterStep, 1);
    const [naming] = following(this.namings.get(fact.key), afterStep, 1);
    if (!call || !naming) return call ?? naming ?? null;
    return (naming.step - call.step || naming.block - call.block) < 0 ? naming : call;
  }

  /** The first use, if it shows that the fact had to be got back. Editing a file shows no such thing. */
  firstNeed(fact: Fact, afterStep: number): { use: Mention; reason: NeedReason } | null {
    if (isSaid(fact)) {
      const use = this.repeats.first(fact, afterStep);
      return use && { use, reason: 'user-repeated' };
    }
    const reason = fact.kind === 'command' && fact.failed ? 'failed-again' : REASONS[fact.kind];
    if (!reason) return null;
    const use = following(this.calls.get(fact.key), afterStep, 4).find(
      (call) => !(call.failed && call.key.startsWith(FILE_KEY)),
    );
    if (!use || (reason === 'read-again' && use.kind !== 'file-read')) return null;
    return reason === 'failed-again' && use.failed === false ? null : { use, reason };
  }
}

function isSaid({ kind }: Pick<Fact, 'kind'>): boolean {
  return kind === 'instruction' || kind === 'request';
}

function following(mentions: Mention[] | undefined, step: number, count: number): Mention[] {
  if (!mentions) return [];
  const first = firstAfter(mentions, step);
  return mentions.slice(first, first + count);
}
