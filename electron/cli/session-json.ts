import type { Compaction } from '../../shared/model/compaction';
import { GuardRows } from '../store/guards/guard-rows';
import { SessionReader } from '../store/session-reader';
import type { Store } from '../store/store';
import { isoTime } from './format';
import { guardsJson } from './guards-json';

/** A session as `inspect`, `import` and `list` print it. Fields are only ever added. */
export type SessionJson = ReturnType<typeof describeSession>;

export function sessionsJson(store: Store, ids: string[]): SessionJson[] {
  return store.read(() => ids.map((id) => describeSession(new SessionReader(store, id))));
}

function describeSession(reader: SessionReader) {
  const { session } = reader;
  const compactions = reader.compactions().map((compaction) => describeCompaction(reader, compaction));
  const { own } = session;
  return {
    id: session.id,
    format: session.format,
    agent: session.agent,
    agentVersion: session.agentVersion,
    model: session.model,
    title: session.title,
    project: session.project,
    parentId: session.parentId,
    relation: session.relation,
    startedAt: isoTime(session.startedAt),
    lastActivityAt: isoTime(session.lastActivityAt),
    steps: session.steps,
    userPrompts: session.userPrompts,
    assistantResponses: session.assistantResponses,
    toolCalls: session.toolCalls,
    toolResults: session.toolResults,
    peakContextTokens: session.peakContextTokens,
    limitTokens: session.limitTokens,
    compactions,
    ...(own && {
      own: {
        ...own,
        steps: session.steps - own.firstStep,
        compactions: compactions.filter(({ step }) => step >= own.firstStep),
      },
    }),
    guards: guardsJson(new GuardRows(reader.store, session.id).read()),
  };
}

function describeCompaction(reader: SessionReader, compaction: Compaction) {
  return {
    step: compaction.step,
    line: compaction.line,
    time: isoTime(compaction.time),
    kind: compaction.kind,
    trigger: compaction.trigger,
    tokensBefore: compaction.tokensBefore,
    tokensAfter: compaction.tokensAfter,
    recordedTokensBefore: compaction.recordedTokensBefore,
    recordedTokensSaved: compaction.recordedTokensSaved ?? null,
    inferred: compaction.inferred ?? false,
    summaryState: compaction.summaryState,
    // A table of sessions shows no summary, and a long session has thousands.
    get summary(): string | null {
      return reader.summaryText(compaction.step);
    },
  };
}
