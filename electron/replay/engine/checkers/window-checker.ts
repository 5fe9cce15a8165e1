import { crc32 } from 'node:zlib';
import type { Step } from '../../../../shared/model/step';
import type { NewMessage } from '../../../engine/append';
import type { LoggedGuardEvent } from '../../../store/guards/guard-events';
import { SessionReader } from '../../../store/session-reader';
import type { Store } from '../../../store/store';
import type { EngineBoard } from './lock-checker';

/** A message is known by the time of its append, which no other shares and a rotation copies. */
interface Held {
  time: number;
  text: string;
}

interface Appended {
  number: number;
  checksum: number;
  isResult: boolean;
  /** The messages with its calls' results, or with its results' calls. */
  partners: number[];
}

const textOf = ({ blocks }: Pick<NewMessage, 'blocks'>): string =>
  blocks.length === 1 ? (blocks[0]?.text ?? '') : blocks.map(({ text }) => text).join('\n');

/** Compares each window that the engine hands out with the one before it, and the log with what was appended. */
export class WindowChecker {
  private readonly appended = new Map<number, Appended>();
  private readonly openCalls = new Map<string, number>();
  private readonly lockedAt = new Map<string, number>();
  private expected: Held[] = [];
  private prompts: number[] = [];
  private systemMessages: number[] = [];
  /** When the latest commit since the last check read its window; null without one. */
  private cutAt: number | null = null;

  constructor(private readonly board: EngineBoard) {}

  noteAppend(message: NewMessage, time: number): void {
    const text = textOf(message);
    const partners: number[] = [];
    for (const { kind, callId } of message.blocks) {
      if (kind === 'prompt') this.prompts.push(time);
      if (kind === 'system') this.systemMessages.push(time);
      if (callId === undefined) continue;
      if (kind === 'tool-call') this.openCalls.set(callId, time);
      const call = kind === 'tool-result' ? this.openCalls.get(callId) : undefined;
      if (call === undefined) continue;
      this.openCalls.delete(callId);
      this.appended.get(call)?.partners.push(time);
      partners.push(call);
    }
    const isResult = message.blocks.some(({ kind }) => kind === 'tool-result');
    this.appended.set(time, { number: this.appended.size, checksum: crc32(text), isResult, partners });
    this.expected.push({ time, text });
  }

  see(event: LoggedGuardEvent): void {
    if (event.type === 'lock-acquired') this.lockedAt.set(event.holder, event.time ?? 0);
    if (event.type === 'compaction-committed') this.cutAt = this.lockedAt.get(event.holder ?? '') ?? 0;
  }

  checkWindow(steps: readonly Step[]): void {
    const window = steps
      .filter(({ type, blocks }) => type !== 'compaction' && blocks[0]?.kind !== 'summary')
      .map((step): Held => ({ time: step.time ?? 0, text: textOf(step) }));
    this.board.check('nothing-lost', this.lossFault(window));
    this.board.check('no-orphan-result', this.orphanFault(window));
    this.expected = window;
    this.cutAt = null;
  }

  /** `sessionIds` is the line of rotations, in order. */
  checkLog(store: Store, sessionIds: readonly string[]): void {
    const wanted = this.appended.entries();
    for (const id of sessionIds) {
      const reader = new SessionReader(store, id);
      for (const step of reader.steps(reader.session.own?.firstStep)) {
        if (step.type === 'compaction') continue;
        const [time, message] = wanted.next().value ?? [];
        if (time === step.time && message?.checksum === crc32(textOf(step))) continue;
        this.board.check(
          'nothing-lost',
          `Step ${step.step} of ${id} is not the message that was appended next.`,
        );
        return;
      }
    }
    const missing = wanted.next().value;
    this.board.check('nothing-lost', missing ? `The log ends before message ${missing[1].number}.` : null);
  }

  private lossFault(window: Held[]): string | null {
    const { cutAt } = this;
    const wasRead = (time: number): boolean => time <= (cutAt ?? Infinity);
    const turn = this.prompts.findLast(wasRead);
    const instruction = this.systemMessages.findLast(wasRead);
    let at = 0;
    for (const { time, text } of this.expected) {
      const held = window[at]?.time === time ? window[at++] : undefined;
      if (held?.text === text) continue;
      const what = `Message ${this.numberOf(time)} ${held ? 'changed in' : 'left'} the window`;
      if (cutAt === null) return `${what} without a commit.`;
      if (time > cutAt) return `${what}, although it arrived after the compaction had begun.`;
      if (time === turn) return `${what}, although it is the user's latest.`;
      if (time === instruction) return `${what}, although it is the latest system message.`;
      if (held && !this.appended.get(time)?.isResult) return `${what}, although it is no tool output.`;
    }
    const extra = window[at];
    return extra ? `Message ${this.numberOf(extra.time)} is in the window twice, or out of order.` : null;
  }

  private orphanFault(window: Held[]): string | null {
    const present = new Set(window.map(({ time }) => time));
    for (const { time } of window) {
      const message = this.appended.get(time);
      const gone = message?.partners.find((partner) => !present.has(partner));
      if (gone === undefined) continue;
      const [kept, lost] = gone < time ? ['result', 'call'] : ['call', 'result'];
      return `The window has the tool ${kept} of message ${message?.number} without its ${lost}, message ${this.numberOf(gone)}.`;
    }
    return null;
  }

  private numberOf(time: number): number | string {
    return this.appended.get(time)?.number ?? 'unknown';
  }
}
