import type { Violation } from '../../../shared/model/replay';
import type { Subject } from '../../../shared/model/replay-subject';
import { CACHE_LIFE_MS } from '../../../shared/model/step';
import { withTexts } from '../engine/conversation';
import { chatOf, type Logged } from '../subject/chat-log';
import type { Compactor } from '../subject/compactor';
import { Findings } from '../subject/findings';
import { Trial, type TrialSettings } from '../subject/trial';
import { type Entry, sharedStart, sizeOf, writtenText } from '../subject/window';
import { checkpointOf, type Piece, type PolicyRun } from './policy-run';
import type { Script } from './script';
import { HISTORY_TEXT } from './simulated-run';

export interface ComparedSubject {
  run: PolicyRun;
  violations: Violation[];
  /** For shrinking. */
  findings: Findings;
  settings: TrialSettings;
  log: Logged[];
}

function chatFor({ cues, historyTokens, scale }: Script): Logged[] {
  const sent = cues.map(({ step }) => step).filter((step) => step.sent);
  const chat = chatOf(sent.map(withTexts));
  if (historyTokens === 0) return chat;
  const content = HISTORY_TEXT + ' ...'.repeat(Math.round(historyTokens / scale));
  return chat.toSpliced(Number(chat[0]?.message.role === 'system'), 0, {
    message: { role: 'assistant', content },
  });
}

/** For the first step of each message, all the steps that were joined into it. */
function joinedSteps({ cues }: Script, chat: readonly Logged[]): Map<number | undefined, number[]> {
  const joined = new Map(chat.map(({ step }) => [step, [] as number[]]));
  let open: number[] | undefined;
  for (const { step } of cues) {
    open = joined.get(step.step) ?? open;
    open?.push(step.step);
  }
  return joined;
}

/**
 * Runs a subject through a script, and goes on with its answers, right or wrong. It counts in plain estimates, so it is
 * given the room that the unlogged overhead leaves, and its sizes are calibrated afterwards.
 */
export async function subjectRun(
  script: Script,
  subject: Subject,
  compactor: Compactor,
  budget: number,
  onCall: () => void,
): Promise<ComparedSubject> {
  const { cues, scale, overheadTokens } = script;
  const calibrated = (tokens: number): number => overheadTokens + Math.floor(tokens * scale);
  const budgetTokens = Math.max(1, Math.floor((budget - overheadTokens) / scale));
  const settings = { ...subject, budgetTokens, summarizer: 'offline' } as const;
  const trial = new Trial(compactor, settings);
  const findings = new Findings();
  const chat = chatFor(script);
  const joined = joinedSteps(script, chat);
  const piecesOf = (entry: Entry): Piece[] =>
    entry.isOriginal
      ? (joined.get(chat[entry.origin as number]?.step) ?? []).map((step) => ({ step }))
      : [{ summary: writtenText(entry) }];

  const run: PolicyRun = {
    calls: [],
    cuts: [],
    checkpoints: [],
    triggerTokens: calibrated(trial.triggerTokens),
  };
  let added = 0;
  let lastCallTime: number | null = null;
  for (const { step, time } of cues.filter(({ isCall }) => isCall).map((cue) => cue.step)) {
    for (let next = chat[added]; next && (next.step ?? -1) < step; next = chat[++added])
      trial.add(next.message);
    const hasExpired = time !== null && lastCallTime !== null && time - lastCallTime > CACHE_LIFE_MS;
    lastCallTime = time ?? lastCallTime;
    let cachedTokens = hasExpired ? 0 : (run.calls.at(-1)?.tokens ?? 0);
    const call = trial.isDue && !findings.hasFailed ? await trial.compact() : null;
    if (call) findings.note(call, added - 1);
    if (call?.after && call.changedAnything) {
      cachedTokens = Math.min(cachedTokens, calibrated(sizeOf(call.after.slice(0, sharedStart(call.after)))));
      run.cuts.push(step - 1);
      run.checkpoints.push(checkpointOf(step, call.after.flatMap(piecesOf)));
    }
    run.calls.push({ step, tokens: calibrated(trial.tokens), cachedTokens });
    onCall();
  }
  const lines = new Map(cues.map(({ step }) => [step.step, step.line]));
  const violations = findings.violations((at) => {
    const step = chat[at]?.step ?? 0;
    return { step, line: lines.get(step) ?? null };
  });
  return { run, violations, findings, settings, log: chat };
}
