import type { RequestFailed, SessionEvent } from '../../../../shared/model/events';
import { type Epoch, windowInEpoch } from '../../../../shared/model/window';
import { firstAfter } from '../../by-step';
import { runsOf } from '../measures';
import type { RuleInput } from '../rule';
import { isRefusedIn, kindsNamedBy } from './formats';
import type { Fault } from './scan';
import { WindowFaults } from './window-faults';

export type FailedRequest = SessionEvent<RequestFailed>;

/** A fault, with what became of the requests that held it. */
export interface SeenFault extends Fault {
  firstEpoch: Epoch | null;
  /** The provider answered a call whose window held it. */
  answered: boolean;
  inLastWindow: boolean;
  refusals?: Refusals;
}

/** Refusals with no answered call between them. */
export interface Refusals {
  failures: FailedRequest[];
  /** No call was answered afterwards. */
  lasting: boolean;
  causes: SeenFault[];
}

interface Requests {
  faults: SeenFault[];
  refusals: Refusals[];
  /** Failures at the end of the log that say nothing about the request, such as a rate limit. */
  outages: FailedRequest[];
}

/** Sending the same request again does not help with these. */
const REFUSAL =
  /^\D{0,40}\b(?:400|413|422)\b|"(?:status|code)":\s?(?:400|413|422)\b|invalid[_ ]request|INVALID_ARGUMENT|too (?:long|large)|context[_ ](?:length|window|overflow)|ContextOverflow|exceeds? the (?:maximum|context)/i;
/** Providers give these the status of a bad request too. */
const OF_THE_ACCOUNT = /credit balance|usage limit|quota|billing|api key|organization/i;
const MAX_CAUSES = 5;
/** Keeps the work in step with the log where many windows share many faults. The last window has no such limit. */
const MAX_FAULTS_PER_RANGE = 50;

const known = new WeakMap<RuleInput, Requests>();

/** Every window checked against its provider's rules, and set beside what the provider said. */
export function requestsOf(input: RuleInput): Requests {
  const requests = known.get(input) ?? readRequests(input);
  known.set(input, requests);
  return requests;
}

function readRequests({ reader, steps }: RuleInput): Requests {
  const answers: { step: number }[] = [];
  for (const { step, call, sent } of steps) if (call && sent) answers.push({ step });
  const answersUpTo = (step: number): number => firstAfter(answers, step);
  // Codex can log one error twice: as it happens, and when the turn ends.
  const failures = reader
    .events<RequestFailed>(['request-failed'])
    .filter((it, at, all) => it.step !== all[at - 1]?.step || it.message !== all[at - 1]?.message);
  const refusals = runsOf(
    failures.filter(isRefusal),
    1,
    (a, b) => answersUpTo(a.step) === answersUpTo(b.step),
  ).map((run) => ({
    step: (run[0] as FailedRequest).step,
    failures: run,
    lasting: answersUpTo((run[0] as FailedRequest).step) === answers.length,
    causes: [] as SeenFault[],
  }));

  const checker = new WindowFaults(steps);
  const seen = new Map<string, SeenFault>();
  const epochs = [null, ...reader.epochs()];
  for (const [index, epoch] of epochs.entries()) {
    const start = epoch?.firstStep ?? 0;
    const isLast = index === epochs.length - 1;
    const end = isLast ? steps.length - 1 : (epochs[index + 1] as Epoch).firstStep - 1;
    if (end < start && !isLast) continue;
    const faults = checker
      .of(windowInEpoch(epoch, end), isLast ? undefined : MAX_FAULTS_PER_RANGE)
      .map((fault) => {
        const key = `${fault.kind} ${fault.step} ${fault.block}`;
        const one = seen.get(key) ?? { ...fault, firstEpoch: epoch, answered: false, inLastWindow: false };
        seen.set(key, one);
        one.inLastWindow = isLast;
        return one;
      });
    const markAnswered = (upTo: number): void => {
      const latest = answers[answersUpTo(upTo) - 1]?.step ?? -1;
      if (latest < start) return;
      // A response can itself show that a call went unanswered, and then its own request held that fault.
      for (const fault of faults)
        if (latest >= fault.since && (latest > fault.step || fault.since < start)) fault.answered = true;
    };
    for (const run of refusals.slice(firstAfter(refusals, start - 1), firstAfter(refusals, end))) {
      markAnswered(run.step);
      const held = faults.filter(({ since }) => since <= run.step);
      run.causes = causesOf(run.failures[0] as FailedRequest, held, reader.session.format);
      for (const cause of run.causes) cause.refusals = run;
    }
    markAnswered(end);
  }
  const outages = failures.filter((it) => !isRefusal(it) && answersUpTo(it.step) === answers.length);
  return { faults: [...seen.values()], refusals, outages };
}

function isRefusal({ message }: FailedRequest): boolean {
  return (REFUSAL.test(message) || kindsNamedBy(message).length > 0) && !OF_THE_ACCOUNT.test(message);
}

/** By the id that the refusal names, or else by its wording, or else by what is new since the last answer. */
function causesOf({ message }: FailedRequest, faults: SeenFault[], format: string): SeenFault[] {
  const kinds = kindsNamedBy(message);
  const ids = idsIn(message);
  const fresh = faults.filter(({ answered }) => !answered);
  const guesses = [
    faults.filter((fault) => isNamed(ids, fault.callId)),
    fresh.filter(({ kind }) => kinds.includes(kind)),
    faults.filter((fault) => kinds.includes(fault.kind) && isRefusedIn(format, fault)),
    /too (?:long|large)|context|exceed|image|thinking/i.test(message) || kinds.length > 0
      ? []
      : fresh.filter((fault) => isRefusedIn(format, fault)),
  ];
  return guesses.find((guess) => guess.length > 0)?.slice(0, MAX_CAUSES) ?? [];
}

/** The words of a refusal that could be the id of a call. */
export function idsIn(message: string): Set<string> {
  return new Set(message.match(/[\w-]+/g)?.filter((word) => /[\d_]/.test(word) && /\D/.test(word)));
}

/** pi joins the Responses API's two ids with a bar. */
export function isNamed(ids: Set<string>, callId: string | undefined): boolean {
  return callId !== undefined && ids.has(callId.split('|')[0] as string);
}
