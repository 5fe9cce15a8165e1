import type { SessionEvent } from '../../../shared/model/events';
import {
  type Decision,
  type DecisionPage,
  GUARD_LANES,
  type GuardLanes,
  type GuardSpan,
} from '../../../shared/model/guard-history';
import { GUARD_EVENT_TYPES, type GuardEvent } from '../../../shared/model/guards';
import type { SessionView } from '../session-view';
import { decisionOf, decisionOfCompaction, decisionOfLock } from './decisions';
import { spansOf } from './spans';

/** About one for every third pixel. */
const MARKS_PER_LANE = 400;
/** The timeline knows a step's time to the second. */
const TIME_GRAIN_MS = 1000;

type Event = SessionEvent<GuardEvent>;

/** Both lists are in step order. */
export interface GuardHistory {
  spans: GuardSpan[];
  decisions: Decision[];
}

export function sessionHistory(reader: SessionView): GuardHistory {
  const { steps, origin } = reader.session;
  const stepAtTime = (time: number): number => (steps === 0 ? 0 : reader.stepAtTime(time));
  const logged = reader.events<GuardEvent>(GUARD_EVENT_TYPES);
  const events = origin === 'imported' ? placedByTime(logged, reader) : logged;
  const spans = spansOf([...inheritedEvents(reader), ...events], { lastStep: steps - 1, stepAtTime });

  const told = events.flatMap((event) => decisionOf(event) ?? []);
  if (origin !== 'imported' && origin !== 'demo') return { spans, decisions: told };
  // The compaction says more than a log file's line about it, which is placed by time and can be a step off.
  const compactions = reader.compactions();
  const near = new Set(compactions.flatMap(({ step }) => [step - 1, step, step + 1]));
  const others = told.filter(({ outcome, step }) => outcome !== 'committed' || !near.has(step));
  return {
    spans,
    decisions: [...compactions.map(decisionOfCompaction), ...others].sort((a, b) => a.step - b.step),
  };
}

/** An agent's guards are often read after its messages, and from another file. */
function placedByTime(events: Event[], reader: SessionView): Event[] {
  const place = (event: Event): Event => {
    if (event.time === null || event.step < 0 || event.step >= reader.session.steps) return event;
    const stepTime = reader.lazyStep(event.step).time;
    const isEarlier = stepTime !== null && event.time + TIME_GRAIN_MS < stepTime;
    return isEarlier ? { ...event, step: Math.min(event.step, reader.stepAtTime(event.time)) } : event;
  };
  return events.map(place).sort((a, b) => a.step - b.step);
}

/** A rotation hands its cooldown, breaker and rest to the child, whose own events do not say so. */
function inheritedEvents(reader: SessionView): Event[] {
  const { relation, origin, own } = reader.session;
  if (origin === 'imported' || relation !== 'continuation') return [];
  const events = reader.parent()?.events<GuardEvent>(GUARD_EVENT_TYPES) ?? [];
  const rotation = events.findLastIndex((event) => event.type === 'session-rotated');
  const time = events[rotation]?.time ?? null;
  const before = events.slice(0, Math.max(0, rotation));
  const cooldown = before.findLast(({ type }) => type.startsWith('cooldown-'));
  return [
    cooldown?.type === 'cooldown-started' && cooldown.until > (time ?? 0) ? cooldown : undefined,
    before.findLast(({ type }) => type === 'breaker-tripped' || type === 'breaker-reset'),
    before.findLast(({ type }) => type === 'compaction-committed'),
  ].flatMap((event) => (event ? { ...event, time, step: (own?.firstStep ?? 1) - 1 } : []));
}

export function isAttempt({ outcome }: Decision): boolean {
  return outcome !== 'note' && outcome !== 'started';
}

export function lanesWithin(
  { spans, decisions }: GuardHistory,
  fromStep: number,
  toStep: number,
): GuardLanes {
  const grain = Math.floor((toStep - fromStep + 1) / MARKS_PER_LANE);
  const attempts = decisions.filter(isAttempt);
  const lanes = GUARD_LANES.filter((lane) => spans.some((span) => span.lane === lane));
  const visible = spans.filter((span) => span.toStep >= fromStep && span.fromStep <= toStep);
  // The chart already marks every compaction, so a lane of nothing else would only repeat it.
  const hasAttempts =
    lanes.length > 0 ? attempts.length > 0 : attempts.some(({ outcome }) => outcome !== 'committed');
  return {
    used: hasAttempts ? ['attempts', ...lanes] : lanes,
    spans: lanes.flatMap((lane) =>
      joinSpans(
        visible.filter((span) => span.lane === lane),
        grain,
      ),
    ),
    attempts: thinAttempts(
      hasAttempts ? attempts.filter(({ step }) => step >= fromStep && step <= toStep) : [],
      grain + 1,
    ),
  };
}

/** In a crowded lane, those that start within `grain` steps of each other become one. */
function joinSpans(spans: GuardSpan[], grain: number): GuardSpan[] {
  if (spans.length <= MARKS_PER_LANE) return spans;
  const joined: GuardSpan[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (!last || span.fromStep - last.fromStep > grain) joined.push({ ...span });
    else
      Object.assign(last, {
        toStep: Math.max(last.toStep, span.toStep),
        toTime: span.toTime,
        count: last.count + 1,
      });
  }
  return joined;
}

function thinAttempts(attempts: Decision[], stepsPerMark: number): Decision[] {
  const marks = new Map<string, Decision>();
  for (const attempt of attempts) {
    const key = `${Math.floor(attempt.step / stepsPerMark)} ${attempt.outcome}`;
    marks.set(key, { ...attempt, count: (marks.get(key)?.count ?? 0) + 1 });
  }
  return [...marks.values()];
}

function withAttemptUnderWay({ spans, decisions }: GuardHistory, step: number): Decision[] {
  const lock = spans.findLast(({ lane, fromStep }) => lane === 'lock' && fromStep <= step);
  if (!lock || !(lock.isOpen || lock.toStep > step)) return decisions;
  const { fromStep, fromTime, label } = lock;
  if (decisions.some(({ outcome, step: at }) => outcome === 'started' && at === fromStep)) return decisions;
  const lastBefore = decisions.findLastIndex(
    ({ step: at, time }) => at < fromStep || (at === fromStep && (time ?? 0) <= (fromTime ?? 0)),
  );
  return decisions.toSpliced(lastBefore + 1, 0, decisionOfLock(fromStep, fromTime, label));
}

/** The latest decisions up to a step, with each run of like refusals as one. */
export function latestDecisions(history: GuardHistory, limit: number, toStep = Infinity): DecisionPage {
  const decisions = withAttemptUnderWay(history, toStep);
  const page: Decision[] = [];
  for (let at = decisions.findLastIndex(({ step }) => step <= toStep); at >= 0; at--) {
    const decision = decisions[at] as Decision;
    const later = page.at(-1);
    if (later && later.cause !== null && later.cause === decision.cause) later.count++;
    else if (page.length === limit) return { decisions: page, hasMore: true };
    else page.push({ ...decision });
  }
  return { decisions: page, hasMore: false };
}
