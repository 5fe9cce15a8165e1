import type { Fact, NeedReason } from '../../../shared/model/loss';
import type { Step } from '../../../shared/model/step';
import { firstAfter } from './by-step';
import { collectFacts } from './facts';
import { FILE_KEY, type Mention, MentionReader } from './mentions';
import { Repeats } from './repeats';

/** The facts up to and including step `cut` that a later call or user message uses, whatever their fate. */
export function factsUsedLater(steps: Iterable<Step>, cut: number): { fact: Fact; usedAtStep: number }[] {
  const reader = new MentionReader();
  const mentions = Array.from(steps, (step) => reader.read(step)).flat();
  const uses = new LaterUses(mentions);
  return collectFacts(mentions.filter(({ step }) => step <= cut)).flatMap((fact) => {
    const use = uses.firstUse(fact, cut);
    return use ? [{ fact, usedAtStep: use.step }] : [];
  });
}

/** Where calls and user messages come back to a fact. Build it once, and ask about any number of cuts. */
export class LaterUses {
  private readonly byKey = new Map<string, Mention[]>();
  private readonly callsByKey = new Map<string, Mention[]>();
  private readonly repeats = new Repeats();

  /** `mentions` are in step order. */
  constructor(mentions: Iterable<Mention>) {
    for (const mention of mentions) {
      if (mention.by === 'agent' || mention.by === 'result') continue;
      append(this.byKey, mention.key, mention);
      if (mention.by === 'call') append(this.callsByKey, mention.key, mention);
      if (isSaid(mention)) this.repeats.add(mention);
    }
  }

  firstUse(fact: Fact, afterStep: number): Mention | null {
    if (isSaid(fact)) return this.repeats.first(fact, afterStep);
    return following(this.byKey.get(fact.key), afterStep, 1)[0] ?? null;
  }

  /** The first use, if it shows that the fact had to be got back. Editing a file shows no such thing. */
  firstNeed(fact: Fact, afterStep: number): { use: Mention; reason: NeedReason } | null {
    if (isSaid(fact)) {
      const use = this.repeats.first(fact, afterStep);
      return use && { use, reason: 'user-repeated' };
    }
    const use = following(this.callsByKey.get(fact.key), afterStep, 4).find(
      (call) => !(call.failed && call.key.startsWith(FILE_KEY)),
    );
    const reason = use && reasonOf(fact, use);
    return use && reason ? { use, reason } : null;
  }
}

function reasonOf(fact: Fact, use: Mention): NeedReason | null {
  switch (fact.kind) {
    case 'file-read':
    case 'file-edited':
      return use.kind === 'file-read' ? 'read-again' : null;
    case 'search':
      return 'searched-again';
    case 'url':
      return 'fetched-again';
    case 'command':
      return fact.failed && use.failed !== false ? 'failed-again' : null;
    default:
      return null;
  }
}

function isSaid({ kind }: Pick<Fact, 'kind'>): boolean {
  return kind === 'instruction' || kind === 'request';
}

function append(lists: Map<string, Mention[]>, key: string, mention: Mention): void {
  const list = lists.get(key);
  if (list) list.push(mention);
  else lists.set(key, [mention]);
}

function following(mentions: Mention[] | undefined, step: number, count: number): Mention[] {
  if (!mentions) return [];
  const first = firstAfter(mentions, step);
  return mentions.slice(first, first + count);
}
