import type { SearchFilters } from '../../../shared/api/calls/search';
import type { CheckedInputOf } from '../../../shared/api/contract';
import { type BlockInfo, ROLE_OF_KIND } from '../../../shared/model/content';
import type { SearchHit, SearchPage, SessionHits } from '../../../shared/model/search';
import type { Session } from '../../../shared/model/session';
import type { LazyStep } from '../../../shared/model/step';
import { wordsOf } from '../../../shared/model/text-match';
import type { StepRange } from '../../../shared/model/window';
import { isSameName, isWanted } from '../session-filter';
import type { SessionView } from '../session-view';
import { Query } from './query';
import { searchedText } from './searched-text';

/** A page ends after reading for this long, so that a slow search shows what it has and holds up no other. */
export const PAGE_MS = 300;
/** How far before its result a tool call is looked for. */
const CALL_LOOKBACK_STEPS = 64;

type SearchRequest = CheckedInputOf<'search.all'>;

/** What a search reads. */
export interface Library {
  sessions(): Session[];
  open(id: string): SessionView;
  /** By session, the steps that the index cannot rule out for one of the spellings. */
  candidates(spellings: string[][], id?: string): Map<string, StepRange[]>;
}

type Place = Pick<Session, 'id' | 'lastActivityAt'>;

function latestFirst(a: Place, b: Place): number {
  return (b.lastActivityAt ?? 0) - (a.lastActivityAt ?? 0) || (a.id < b.id ? -1 : Number(a.id > b.id));
}

/** The index names the steps that may match, and reading them decides. */
export function searchSessions(
  library: Library,
  request: SearchRequest,
  pageMs: number = PAGE_MS,
): SearchPage {
  const { text, phraseOnly, after, limit, perSession = Number.POSITIVE_INFINITY } = request;
  const sessions = library
    .sessions()
    .filter((session) => isWanted(session, request))
    .sort(latestFirst);
  const groups: SessionHits[] = [];
  let total = 0;
  let deadline: number | undefined;
  for (const exact of phraseOnly || wordsOf(text).length === 1 ? [true] : [true, false]) {
    if (exact && after?.exact === false) continue;
    const query = new Query(text, exact);
    const candidates = library.candidates(query.grams(), request.session);
    const resume = after?.exact === exact ? after : null;
    for (const { id, title, path, agent, project, lastActivityAt } of sessions) {
      const ranges = candidates.get(id);
      const isResumed = resume?.session === id;
      const isDone = resume && latestFirst({ id, lastActivityAt }, { ...resume, id: resume.session }) < 0;
      if (!ranges || (isDone && !isResumed)) continue;
      const reader = library.open(id);
      const group: SessionHits = {
        session: { id, title, path, agent, project, lastActivityAt },
        exact,
        hits: [],
        more: false,
      };
      let found = isResumed ? resume.found : 0;
      for (const step of stepsIn(reader, ranges, isResumed ? resume.step : 0)) {
        const next = { exact, session: id, lastActivityAt, step: step.step, found };
        if (deadline !== undefined && performance.now() >= deadline) return { groups, next };
        deadline ??= performance.now() + pageMs;
        const hit = hitIn(reader, step, query, request);
        if (!hit) continue;
        group.more = found === perSession;
        if (total === limit && !group.more) return { groups, next };
        if (groups.at(-1) !== group) groups.push(group);
        if (group.more) break;
        group.hits.push(hit);
        found++;
        total++;
      }
    }
  }
  return { groups, next: null };
}

function* stepsIn(reader: SessionView, ranges: StepRange[], fromStep: number): Generator<LazyStep> {
  for (const { from, to } of ranges) yield* reader.stepInfos(Math.max(from, fromStep), to);
}

function hitIn(
  reader: SessionView,
  { step, time, blocks, textOf }: LazyStep,
  query: Query,
  { role, tool }: SearchFilters,
): SearchHit | null {
  for (const [index, block] of blocks.entries()) {
    if (role !== undefined && ROLE_OF_KIND[block.kind] !== role) continue;
    if (tool !== undefined && !isSameName(toolOf(reader, step, block), tool)) continue;
    const snippet = query.snippetOf(searchedText({ ...block, text: textOf(index) }));
    if (!snippet) continue;
    const { line, kind } = block;
    return {
      session: reader.session.id,
      step,
      line,
      time,
      kind,
      tool: toolOf(reader, step, block),
      ...snippet,
    };
  }
  return null;
}

/** Some formats name the tool on its call alone. */
function toolOf(reader: SessionView, step: number, { tool, callId }: BlockInfo): string | null {
  if (tool || !callId) return tool ?? null;
  for (let earlier = step - 1; earlier >= Math.max(0, step - CALL_LOOKBACK_STEPS); earlier--) {
    const call = reader.lazyStep(earlier).blocks.find((block) => block.tool && block.callId === callId);
    if (call?.tool) return call.tool;
  }
  return null;
}
