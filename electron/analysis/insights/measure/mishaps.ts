import type { Harm } from '../../../../shared/model/diagnosis';
import type { Mishap } from '../../../../shared/model/usage';
import { maskSecrets } from '../../../support/secrets';
import { oneLine } from '../../../support/text';
import type { Call, Moment, Result, Speech } from '../../actions/moments';
import { obstacleIn } from '../../actions/obstacles';
import { isLasting, isStanding, type Statement, statementsIn } from '../../facts/instructions';
import { REMINDER } from '../../text/cues';
import { keyOf } from './key';
import { changeBetween } from './remedy';
import type { Topics } from './topics';

export type Sighted = Omit<Mishap, 'tokens' | 'costUsd'>;

/** A longer message is a brief, a template or a paste. */
const MAX_MESSAGE_CHARS = 1200;
const MAX_COMMAND_CHARS = 80;
const MAX_REMEDY_CHARS = 240;
/** What worked is looked for among this many results after a failure. */
const RESULTS_TO_RECOVER = 3;

const CHOICE = /\b(?:instead of|rather than)\b|, not \w/i;
const OPENING = /^(?:(?:no|nope|wait|stop|actually|again|ok|okay|and|also|but|btw|oh|so)[,.:!] +)+/i;

/** Finds what may recur in other sessions. Its texts are meant to be passed on, so they are masked. */
export class Mishaps {
  private sighted: Sighted[] = [];
  private failure: { mishap: Sighted; call: Call; resultsLeft: number } | null = null;

  constructor(
    private readonly topics: Topics,
    /** A subagent's prompts are another model's. */
    private readonly hearsUser: boolean,
  ) {}

  see(moment: Moment): void {
    if (moment.type === 'user' && this.hearsUser) this.hear(moment);
    else if (moment.type === 'result') this.weigh(moment);
  }

  seeHarm({ kind, confidence, step, knew }: Harm): void {
    if (confidence !== 'sure' || (kind !== 'rule-broken' && kind !== 'user-repeated')) return;
    const text = masked(knew);
    this.note('lost-rule', step, text, text);
  }

  /** A failure gains its remedy later, so keep these very objects. */
  take(): Sighted[] {
    return this.sighted.splice(0);
  }

  private note(kind: Mishap['kind'], step: number, text: string, remedy: string): void {
    this.sighted.push({ kind, topic: this.topics.of(kind, text), step, text, remedy });
  }

  private hear({ text: message, place: { step } }: Speech): void {
    if (message.length > MAX_MESSAGE_CHARS) return;
    for (const statement of statementsIn(message).filter(isCorrection)) {
      const text = masked(statement.text);
      const line = text
        .replace(REMINDER, '')
        .replace(/^\W+(?=\w)(?<=\s)/, '')
        .replace(OPENING, '');
      const remedy = line.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
      this.note('correction', step, text, remedy);
    }
  }

  private weigh(result: Result): void {
    const { action: call, failed, finished, place } = result;
    const { failure } = this;
    if (failure && --failure.resultsLeft === 0) this.failure = null;
    if (!call || call.command === null) return;
    const obstacle = obstacleIn(result);
    if (obstacle) {
      const { line, signature } = obstacle;
      // A script's own tools are missing for other reasons, such as an install that has not run.
      const missingProgram =
        call.runs.find(({ words }) => words[0] === obstacle.missingProgram)?.words[0] ?? null;
      const mishap: Sighted = {
        kind: 'failure',
        topic: keyOf(`failure ${missingProgram ?? signature}`),
        step: place.step,
        text: `“${oneLine(masked(call.command), MAX_COMMAND_CHARS)}” failed with “${masked(line)}”`,
        remedy: missingProgram && masked(`\`${missingProgram}\` is not on the PATH here.`),
      };
      this.sighted.push(mishap);
      this.failure = { mishap, call, resultsLeft: RESULTS_TO_RECOVER };
    } else if (failure && finished && !failed) {
      const change = changeBetween(failure.call, call);
      if (change === null || change.length > MAX_REMEDY_CHARS) return;
      failure.mishap.remedy = masked(`${change}.`);
      this.failure = null;
    }
  }
}

/** One that would hold in another session too. */
function isCorrection(statement: Statement): boolean {
  const { text } = statement;
  // It opens a list or a paste, and says nothing by itself.
  if (text.endsWith(':')) return false;
  return isLasting(statement) || (isStanding(statement) && (REMINDER.test(text) || CHOICE.test(text)));
}

function masked(text: string): string {
  return maskSecrets(text).text;
}
