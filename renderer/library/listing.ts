import type { Session } from '../../shared/model/session';

export type SortValue = (session: Session) => number | string | null;

export interface ListedSession {
  session: Session;
  depth: number;
  children: number;
  isOpen: boolean;
}

export interface Listing {
  /** Null lists all. A match is shown with its ancestors, opened. */
  matches: ((session: Session) => boolean) | null;
  sortValue: SortValue;
  descending: boolean;
  /** Parents that the reader has opened. */
  opened: ReadonlySet<string>;
}

const COLLATOR = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });

export function searchTextOf({ title, project, agent, model, path, id }: Session): string {
  return [title, project, agent, model, path, id].join('\n');
}

export function matchesWords(text: string, search: string): boolean {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

/** What is not logged comes last in either direction. */
function sorted(sessions: Session[], { sortValue, descending }: Listing): Session[] {
  return sessions
    .map((session) => ({ session, value: sortValue(session) }))
    .sort(({ value: a }, { value: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      const order =
        typeof a === 'number' && typeof b === 'number' ? a - b : COLLATOR.compare(String(a), String(b));
      return descending ? -order : order;
    })
    .map(({ session }) => session);
}

/** Each session's parent in the list. Forks and continuations stand by themselves, and so does a cycle. */
function parentsOf(sessions: Session[]): Map<Session, Session> {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const parents = new Map<Session, Session>();
  for (const session of sessions) {
    const isNested = session.relation === 'subagent' || session.relation === 'summarizer';
    const parent = isNested && session.parentId !== null ? byId.get(session.parentId) : undefined;
    let ancestor = parent;
    while (ancestor && ancestor !== session) ancestor = parents.get(ancestor);
    if (parent && !ancestor) parents.set(session, parent);
  }
  return parents;
}

/** The rows of the Library, with subagents under their parents. */
export function listSessions(sessions: Session[], listing: Listing): ListedSession[] {
  const parents = parentsOf(sessions);
  const shown = new Set<Session>();
  for (const match of listing.matches ? sessions.filter(listing.matches) : sessions) {
    for (let one: Session | undefined = match; one && !shown.has(one); one = parents.get(one)) shown.add(one);
  }
  const childrenOf = new Map<Session | undefined, Session[]>();
  for (const session of sorted([...shown], listing)) {
    const siblings = childrenOf.get(parents.get(session)) ?? [];
    siblings.push(session);
    childrenOf.set(parents.get(session), siblings);
  }
  const rows: ListedSession[] = [];
  const add = (parent: Session | undefined, depth: number): void => {
    for (const session of childrenOf.get(parent) ?? []) {
      const children = childrenOf.get(session)?.length ?? 0;
      const isOpen = listing.opened.has(session.id) !== (listing.matches !== null);
      rows.push({ session, depth, children, isOpen });
      if (isOpen) add(session, depth + 1);
    }
  };
  add(undefined, 0);
  return rows;
}

/** The session next to a row once that and its subagents are gone: the one below, or else the one above. */
export function heirOf(rows: ListedSession[], index: number): Session | undefined {
  const depth = rows[index]?.depth ?? 0;
  return (rows.find((row, at) => at > index && row.depth <= depth) ?? rows[index - 1])?.session;
}
