import { MemscopeError } from '../../../shared/model/errors';
import { TREE_FORMATS } from '../../../shared/model/imported-tree';
import {
  INCIDENT_EVENT_TYPES,
  INCIDENT_FORMAT,
  INCIDENT_VERSION,
  type IncidentEvent,
  type IncidentHeader,
  type IncidentRecord,
  type IncidentStep,
} from '../../../shared/model/incident';
import type { Step } from '../../../shared/model/step';
import { type StepRange, type WindowEntry, windowItems } from '../../../shared/model/window';
import { append } from '../../support/lists';
import { eachLoss } from '../diagnosis/session-loss';
import { chainBreaks } from '../resume';
import type { SessionView } from '../session-view';

/** How many steps may lie between a call and its result, where calls run side by side. */
const PAIR_REACH = 32;

/** A whole session, or the steps around one compaction, as the records that every export is made from. */
export class Excerpt {
  readonly range: StepRange;
  /** Steps before the range that its windows still hold, such as the previous summary, or that its losses stem from. */
  private readonly earlier: number[];
  private readonly follows = new Map<number, NonNullable<IncidentStep['follows']>>();

  constructor(
    private readonly reader: SessionView,
    private readonly compaction?: number,
  ) {
    if (reader.session.steps === 0)
      throw new MemscopeError('bad-input', 'The session has no steps to export.');
    this.range =
      compaction === undefined ? { from: 0, to: reader.session.steps - 1 } : around(reader, compaction);
    const { from, to } = this.range;
    const windows: WindowEntry[][] = [];
    if (from > 0) this.follows.set(from, { window: reader.window(from - 1), reason: 'excerpt' });
    for (const { firstStep, reason, carried, appendsFrom } of reader.epochs()) {
      if (firstStep < from || firstStep > to) continue;
      windows.push(carried);
      if (appendsFrom === firstStep && reason !== 'compaction') {
        this.follows.set(firstStep, { window: carried, reason });
      } else if (firstStep > 0) {
        // A compaction's epoch takes the place of a rewind's at the same step.
        const { before } = reader.compactionWindows(firstStep);
        if (JSON.stringify(before) !== JSON.stringify(reader.window(firstStep - 1)))
          this.follows.set(firstStep, { window: before, reason: 'rewind' });
      }
    }
    const earlier = new Set(from > 0 ? sourcesOfLosses(reader, this.range) : []);
    for (const window of from > 0 ? [...windows, ...[...this.follows.values()].map((it) => it.window)] : []) {
      for (const { step } of windowItems(window)) if (step < from) earlier.add(step);
    }
    this.earlier = [...earlier].sort((a, b) => a - b);
  }

  get steps(): number {
    return this.earlier.length + this.range.to - this.range.from + 1;
  }

  /** It opens at `step`, or else at its compaction, or else at its end. */
  header(step = this.compaction ?? this.range.to): IncidentHeader {
    const { from, to } = this.range;
    if (step < from || step > to) {
      throw new MemscopeError(
        'bad-input',
        `There is no step ${step} in this export, which has steps ${from} to ${to}.`,
      );
    }
    const { id, format, agent, title, project, model, agentVersion, limitTokens, triggerTokens } =
      this.reader.session;
    return {
      type: 'memscope-incident',
      version: INCIDENT_VERSION,
      opensAt: step,
      from,
      to,
      events: this.events().length,
      masked: null,
      session: {
        id,
        // A stored tree does not travel, and a session of such a format is expected to have one.
        format: TREE_FORMATS.includes(format) ? INCIDENT_FORMAT : format,
        // A title is cut short, and the first half of a secret would match no rule.
        title: title?.replace(/[!-~]+…$/, '…') ?? null,
        ...{ agent, project, model, agentVersion, limitTokens, triggerTokens },
      },
      guards: to === this.reader.session.steps - 1 ? this.guards() : undefined,
      counts: this.counts(),
    };
  }

  *records(): Generator<IncidentRecord> {
    const { reader } = this;
    const { from, to } = this.range;
    // Their recorded sizes belong to windows that are left out.
    for (const step of this.earlier) yield { ...toRecord(reader.readStep(step)), call: null };
    const events = new Map<number, IncidentEvent[]>();
    for (const { step, record } of this.events()) append(events, step, record);
    if (from === 0) yield* events.get(-1) ?? [];
    for (const step of reader.steps(from, to)) {
      yield {
        ...toRecord(step),
        preamble: this.preambleFrom(step),
        follows: this.follows.get(step.step),
        compaction: this.compactionOf(step),
      };
      yield* events.get(step.step) ?? [];
    }
  }

  /** Each with the step that it is written after. */
  private events(): { step: number; record: IncidentEvent }[] {
    const { reader, range } = this;
    const logged = reader.events(INCIDENT_EVENT_TYPES).flatMap(({ id: _id, line, step, time, ...event }) => {
      const at = event.type === 'chain-bridged' && 'at' in event ? event.at : null;
      // It travels as a break, below.
      if (at === 'message') return [];
      // A compaction's link is logged just before its step. Only their line, which does not travel, pairs them.
      const isOfNext =
        at === 'compaction' && step + 1 < reader.session.steps && reader.lazyStep(step + 1).line === line;
      return { step: isOfNext ? step + 1 : step, record: { type: 'event' as const, time, event } };
    });
    const breaks = chainBreaks(reader).map(({ step, cause, missingParent, effect, cost }) => {
      const event = { type: 'chain-break' as const, cause, missingParent, effect, cost };
      return { step, record: { type: 'event' as const, time: null, event } };
    });
    return [...logged, ...breaks].filter(
      ({ step }) => (range.from === 0 || step >= range.from) && step <= range.to,
    );
  }

  private preambleFrom({ step }: Step): IncidentStep['preamble'] {
    const found = this.reader.preambleAt(step);
    if (!found || (found.step !== step && step !== this.range.from)) return undefined;
    return found.blocks.map(({ length: _length, line: _line, ...block }, at) => ({
      ...block,
      text: found.textOf(at),
    }));
  }

  private compactionOf({ type, step }: Step): IncidentStep['compaction'] {
    const found = type === 'compaction' ? this.reader.compactionAt(step) : null;
    if (!found) return undefined;
    const { step: _, line, time, summaryState, tokensBefore, tokensAfter, ...facts } = found;
    return { ...facts, window: this.reader.window(step) };
  }

  private guards(): IncidentHeader['guards'] {
    const { lock, cooldown, breaker } = this.reader.guards();
    // A process id means nothing on another machine.
    const held = lock && { holder: lock.holder, acquiredAt: lock.acquiredAt, expiresAt: lock.expiresAt };
    return { lock: held, cooldown, breaker };
  }

  private counts(): IncidentHeader['counts'] {
    const { userPrompts, assistantResponses, toolCalls, toolResults, steps } = this.reader.session;
    const { from, to } = this.range;
    if (to - from + 1 === steps) return { userPrompts, assistantResponses, toolCalls, toolResults };
    const counts = { userPrompts: 0, assistantResponses: 0, toolCalls: 0, toolResults: 0 };
    for (const { type, blocks } of this.reader.stepInfos(from, to)) {
      if (type === 'compaction') continue;
      const blocksOf = (wanted: string): number => blocks.filter(({ kind }) => kind === wanted).length;
      counts.userPrompts += Math.min(1, blocksOf('prompt'));
      counts.assistantResponses += Number(type === 'assistant');
      counts.toolCalls += blocksOf('tool-call');
      counts.toolResults += blocksOf('tool-result');
    }
    return counts;
  }
}

/** From one summary to the next: all that led to the compaction, and all that it can have hurt. */
function around(reader: SessionView, step: number): StepRange {
  const compactions = reader.compactions();
  if (!compactions.some((compaction) => compaction.step === step)) {
    const steps = compactions.slice(0, 20).map((compaction) => compaction.step);
    const hint = steps.length > 0 ? `Compactions are at: ${steps.join(', ')}.` : 'This session has none.';
    throw new MemscopeError('bad-input', `Step ${step} is not a compaction. ${hint}`);
  }
  const summaries = compactions.filter(({ kind }) => kind === 'summary').map((summary) => summary.step);
  return {
    from: (summaries.findLast((other) => other < step) ?? -1) + 1,
    to: (summaries.find((other) => other > step) ?? reader.session.steps) - 1,
  };
}

/** A fact that lived on in an earlier summary is known as one only by the steps that stated it. */
function* sourcesOfLosses(reader: SessionView, { from, to }: StepRange): Generator<number> {
  for (const { step, facts, harms } of eachLoss(reader, reader.stepInfos(0, to))) {
    if (step > to) return;
    if (step < from) continue;
    const ofFacts = facts.flatMap(({ sourceStep, lastStep }) => [sourceStep, lastStep]);
    for (const source of new Set([...ofFacts, ...harms.map(({ sourceStep }) => sourceStep)])) {
      if (source < from) yield* withOtherHalves(reader, source, from);
    }
  }
}

/** A tool call means little without its result, and the other way round. */
function* withOtherHalves(reader: SessionView, step: number, before: number): Generator<number> {
  yield step;
  const callIds = new Set(reader.lazyStep(step).blocks.flatMap(({ callId }) => callId ?? []));
  if (callIds.size === 0) return;
  for (const other of reader.stepInfos(step - PAIR_REACH, Math.min(step + PAIR_REACH, before - 1))) {
    if (other.blocks.some(({ callId }) => callId !== undefined && callIds.has(callId))) yield other.step;
  }
}

function toRecord({ step, type, line, time, sent, blocks, call }: Step): IncidentStep {
  return {
    type: 'step',
    step,
    role: type === 'compaction' ? 'user' : type,
    sourceLine: line,
    time,
    sent,
    blocks: blocks.map(({ length: _length, line: _line, ...block }) => block),
    call,
  };
}
