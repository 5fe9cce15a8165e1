import type { BreakEffect, BrokenLink, ChainCut, ChainMended, ResumeCost } from '../../shared/model/chain';
import { CONVERSATION_KINDS } from '../../shared/model/content';
import type { ChainBridged, SessionEvent } from '../../shared/model/events';
import type { LazyStep } from '../../shared/model/step';
import { presenceIn, windowItems } from '../../shared/model/window';
import { firstAfter } from './by-step';
import type { SessionView } from './session-view';

/** What the breaks in a log's parent chain do to an agent that resumes it. */

export interface ChainBreak extends BreakEffect {
  line: number | null;
  /** The step of the record, or else the one before it. */
  step: number;
}

/** A link, with the others on the way back from `lastStep`, which is the last step to hang from it. */
interface SeenLink {
  link: Omit<BrokenLink, 'line'> & { line: number | null };
  chain: SeenLink['link'][];
  lastStep: number;
}

export function chainBreaks(view: SessionView): ChainBreak[] {
  const mended = new Set(view.events<ChainMended>(['chain-mended']).map(({ childLine }) => childLine));
  const bridges = view.events<ChainBridged>(['chain-bridged']).filter(({ at }) => at === 'message');
  const found = new Set(bridges.filter(({ line }) => mended.has(line ?? 0)).map((it) => it.missingParent));
  const cuts = view.events<ChainCut>(['chain-cut']);
  const seenLinks = lastSeenLinks(cuts);
  const missing = bridges
    .filter(({ missingParent }) => !found.has(missingParent))
    .map((bridge): ChainBreak => {
      const { line, missingParent } = bridge;
      const seenLink = cuts.length > 0 ? seenLinks.get(line) : seenLinkOf(view, bridge);
      const step = ownStep(view, bridge.step, line);
      return { cause: 'missing', line, step, missingParent, ...effectOf(view, seenLink) };
    });
  const stale = [...seenLinks.values()]
    .filter(({ link }) => link.cause === 'stale')
    .map((seenLink): ChainBreak => {
      const { line, skipped } = seenLink.link;
      return { cause: 'stale', line, step: ownStep(view, skipped.to, line), ...effectOf(view, seenLink) };
    });
  const exported = view.events<BreakEffect & { type: 'chain-break' }>(['chain-break']);
  return [...missing, ...stale, ...exported].sort((a, b) => a.step - b.step);
}

function ownStep(view: SessionView, stepBefore: number, line: number | null): number {
  const next = stepBefore + 1;
  return next < view.session.steps && view.lazyStep(next).line === line ? next : stepBefore;
}

/** By the line of the link. */
function lastSeenLinks(cuts: ChainCut[]): Map<number | null, SeenLink> {
  const seenLinks = new Map<number | null, SeenLink>();
  for (const [nth, { links }] of cuts.entries()) {
    const next = cuts[nth + 1];
    const lastStep = next ? next.firstStep - 1 : Number.POSITIVE_INFINITY;
    for (const link of links) seenLinks.set(link.line, { link, chain: links, lastStep });
  }
  return seenLinks;
}

/** Where the importer did not follow the chain, a break holds until a summary, or a branch that leaves it. */
function seenLinkOf(view: SessionView, { step, line }: SessionEvent<ChainBridged>): SeenLink {
  const link = { line, cause: 'missing', skipped: { from: 0, to: step }, state: 'open' } as const;
  const last = view.session.steps - 1;
  const holds = summaryAfter(view, step) === null && presenceIn(view.window(last), step) !== 'absent';
  return { link, chain: [link], lastStep: holds ? Number.POSITIVE_INFINITY : step };
}

function effectOf(view: SessionView, seenLink: SeenLink | undefined): Pick<ChainBreak, 'effect' | 'cost'> {
  if (!seenLink) return { effect: 'none' };
  const { state } = seenLink.link;
  if (state === 'rewound') return { effect: 'rewound' };
  if (state === 'open' && Number.isFinite(seenLink.lastStep)) return { effect: 'passed' };
  const cost = costOf(view, seenLink);
  if (cost.skipped.length === 0) return { effect: 'none' };
  return { effect: state === 'open' ? 'at-risk' : 'lost', cost };
}

function costOf(view: SessionView, { link, chain, lastStep }: SeenLink): ResumeCost {
  const end = Math.min(lastStep, view.session.steps - 1);
  const held = (step: number): number[] =>
    step < 0 ? [] : Array.from(windowItems(view.window(step)), (item) => item.step);
  const messages = (steps: number[]): LazyStep[] =>
    Array.from(new Set(steps), (step) => view.lazyStep(step)).filter(
      ({ sent, blocks }) => sent && blocks.some(({ kind }) => CONVERSATION_KINDS.has(kind)),
    );
  const passedOver = ({ cause, skipped }: SeenLink['link']): number[] =>
    cause === 'missing' ? held(skipped.to) : Array.from(windowItems([skipped]), ({ step }) => step);
  const unreached = new Set(chain.flatMap(passedOver));
  const all = messages([
    ...held(end),
    ...chain.flatMap(({ skipped }) => held(skipped.from - 1)),
    ...unreached,
  ]);
  const skipped = messages(passedOver(link));
  return {
    reached: all.filter(({ step }) => !unreached.has(step)).length,
    total: all.length,
    skipped: skipped.map(({ step }) => step).sort((a, b) => a - b),
    skipsTurn: skipped.some(({ blocks }) =>
      blocks.some(({ kind }) => kind === 'prompt' || kind === 'summary'),
    ),
    summary: link.state === 'open' ? null : summaryAfter(view, end),
  };
}

function summaryAfter(view: SessionView, step: number): number | null {
  const summaries = view.compactions().filter(({ kind }) => kind === 'summary');
  return summaries[firstAfter(summaries, step)]?.step ?? null;
}
