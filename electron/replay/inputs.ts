import { MemscopeError } from '../../shared/model/errors';
import type { Mix, ReplaySpec } from '../../shared/model/replay';
import { onFinalBranch } from '../analysis/branches';
import type { Model } from '../models/model';
import { storedModel } from '../models/stored';
import { SessionReader } from '../store/session-reader';
import type { Store } from '../store/store';
import { sessionMessages } from '../summary-tree/tree-messages';
import type { Machine } from '../support/machine';
import { conversationOf, isReplayed, toNewMessage } from './engine/conversation';
import type { ReplayLog } from './simulation';
import { type Logged, sessionChat } from './subject/chat-log';
import { syntheticChat } from './subject/synthetic-chat';
import { syntheticMessages } from './synthetic';

export function feedOf({ subject, policy }: ReplaySpec): ReplayLog['feeds'] {
  return subject ? 'subject' : policy === 'tree' ? 'tree' : 'engine';
}

export function logFor(spec: ReplaySpec, store: Store): ReplayLog {
  const { source } = spec;
  if (source.type === 'synthetic') return syntheticLogFor(spec, source);
  const read = { tree: treeLog, engine: engineLog, subject: subjectLog }[feedOf(spec)];
  return read(new SessionReader(store, source.id));
}

export function syntheticLogFor(
  spec: ReplaySpec,
  { messages: count, mix }: { messages: number; mix: Mix },
): ReplayLog {
  const feeds = feedOf(spec);
  const log = { count, lineOf: () => null };
  if (feeds === 'tree') return { ...log, feeds, messages: () => syntheticMessages(count, spec.seed, mix) };
  const chat = (): Iterable<Logged> => syntheticChat(count, spec.seed, mix, spec.engine.budget);
  return feeds === 'engine'
    ? { ...log, feeds, messages: () => conversationOf(chat()) }
    : { ...log, feeds, messages: chat };
}

function treeLog(reader: SessionReader): ReplayLog {
  const steps = Array.from(sessionMessages(reader), (message) => message.step ?? 0);
  return {
    feeds: 'tree',
    count: steps.length,
    messages: () => sessionMessages(reader),
    lineOf: (id) => (id < steps.length ? reader.readStep(steps[id] as number).line : null),
  };
}

function engineLog(reader: SessionReader): ReplayLog {
  const lines: (number | null)[] = [];
  for (const step of onFinalBranch(reader, reader.stepInfos())) if (isReplayed(step)) lines.push(step.line);
  return {
    feeds: 'engine',
    count: lines.length,
    *messages() {
      for (const step of onFinalBranch(reader, reader.steps()))
        if (isReplayed(step)) yield toNewMessage(step);
    },
    lineOf: (id) => lines[id] ?? null,
  };
}

function subjectLog(reader: SessionReader): ReplayLog {
  const chat = sessionChat(reader);
  return {
    feeds: 'subject',
    count: chat.length,
    messages: () => chat,
    lineOf: (id) => reader.lazyStep(chat[id]?.step ?? 0).line,
  };
}

/** Null unless the spec asks for the summary model of the user's settings. */
export function modelFor(spec: ReplaySpec, store: Store, machine: Machine): Model | null {
  if (spec.summarizer !== 'model') return null;
  const model = storedModel(store, machine, 'summary');
  if (!model)
    throw new MemscopeError(
      'bad-input',
      'No summary model is set up: choose one in Settings, or use another summarizer.',
    );
  return model;
}
