import { MemscopeError } from '../../../shared/model/errors';
import { type SubjectCode, subjectName } from '../../../shared/model/replay-subject';
import { asObject, isObject, isValueTooDeep, parseJson } from '../../support/json';
import { oneLine } from '../../support/text';
import type { ChatMessage } from './chat';
import type { Answer, Compactor, Failed, Question } from './compactor';
import { type Heard, RunningSubject } from './running-subject';

/** Loading libraries is no part of a call, and a short timeout is not meant for it. */
const LEAST_LOAD_MS = 10_000;
/** What a shell exits with when it cannot find or cannot run a program. */
const NOT_RUNNABLE = [126, 127];
const QUOTED_CHARS = 200;

type Failure = Omit<Failed, 'output'> & { output?: string };

function malformed(problem: string, text: string): Failure {
  return { kind: 'malformed', message: `${problem}: ${oneLine(text, QUOTED_CHARS)}` };
}

function messagesIn(value: unknown, text: string, expected: string): ChatMessage[] | Failure {
  if (!Array.isArray(value) || isValueTooDeep(value)) return malformed(`Its answer is not ${expected}`, text);
  const at = value.findIndex((message) => !isObject(message) || typeof message.role !== 'string');
  return at === -1
    ? value
    : malformed(`Item ${at} of its answer is not a message with a role`, JSON.stringify(value[at]));
}

/** Asks a subject in a process of its own. Whatever goes wrong there comes back as a failed answer. */
export class SubjectProcess implements Compactor {
  private running: RunningSubject | null = null;
  private answersOfProcess = 0;
  private hasAnswered = false;

  constructor(
    private readonly code: SubjectCode,
    private readonly signal: AbortSignal,
  ) {}

  async ask(question: Question): Promise<Answer> {
    const timeoutMs = question.timeoutSeconds * 1000;
    const isNew = this.running === null;
    this.running ??= new RunningSubject(this.code);
    const { running } = this;
    if (isNew && 'file' in this.code) {
      const loadMs = Math.max(timeoutMs, LEAST_LOAD_MS);
      const heard = await running.next(loadMs, this.signal);
      if (heard.type !== 'loaded') return this.fail(running, await this.failureOf(running, heard, loadMs));
    }
    const { strayLine } = running;
    if (strayLine !== null) return this.fail(running, malformed('It answered with a second line', strayLine));
    running.forgetOutput();
    running.send(question);
    const heard = await running.next(timeoutMs, this.signal);
    // A program may answer one line and end, as a filter does.
    if (heard.type === 'exit' && heard.code === 0 && this.answersOfProcess === 1 && 'command' in this.code) {
      this.stop();
      return this.ask(question);
    }
    const result =
      heard.type === 'answer'
        ? messagesIn(parseJson(heard.json), heard.json, 'an array of messages')
        : heard.type === 'line'
          ? messagesIn(asObject(parseJson(heard.text)).messages, heard.text, 'a JSON line {"messages": […]}')
          : await this.failureOf(running, heard, timeoutMs);
    if (!Array.isArray(result)) return this.fail(running, result);
    this.answersOfProcess++;
    this.hasAnswered = true;
    return { messages: result, summaries: heard.type === 'answer' ? heard.summaries : 0 };
  }

  stop(): void {
    this.running?.stop();
    this.running = null;
    this.answersOfProcess = 0;
  }

  private async fail(running: RunningSubject, failure: Failure): Promise<Answer> {
    const output = [await running.lastOutput(), failure.output].filter(Boolean).join('\n');
    this.stop();
    return { failed: { ...failure, output } };
  }

  /** Throws where the subject never ran, which is a mistake in naming it and no fault of a compactor. */
  private async failureOf(running: RunningSubject, heard: Heard, waitedMs: number): Promise<Failure> {
    const isCommand = 'command' in this.code;
    switch (heard.type) {
      case 'unusable':
        throw this.unusable(heard.reason);
      case 'unstarted':
        throw this.unusable(`${heard.reason}.${isCommand ? '' : ' A subject needs Node.js on the PATH.'}`);
      case 'throw':
        return { kind: 'throw', message: `It threw: ${oneLine(heard.reason, 500)}`, output: heard.stack };
      case 'unwritable':
        return malformed('Its answer cannot be written as JSON', heard.reason);
      case 'exit': {
        const last = oneLine((await running.lastOutput()).split('\n').at(-1) ?? '', QUOTED_CHARS);
        if (isCommand && !this.hasAnswered && NOT_RUNNABLE.includes(heard.code ?? 0))
          throw this.unusable(last);
        const how = heard.signal ? `was ended by ${heard.signal}` : `exited with ${heard.code}`;
        return { kind: 'exit', message: `It ${how} and gave no answer${last ? `: ${last}` : '.'}` };
      }
      case 'silence': {
        const hint =
          isCommand && !this.hasAnswered ? ' It has to read one line, write one and flush it.' : '';
        return {
          kind: 'hang',
          message: `It timed out: there was no answer within ${waitedMs / 1000} s.${hint}`,
        };
      }
      default:
        return malformed('It spoke out of turn', JSON.stringify(heard));
    }
  }

  private unusable(reason: string): MemscopeError {
    return new MemscopeError('bad-input', `The subject ${subjectName(this.code)} cannot be run. ${reason}`);
  }
}
