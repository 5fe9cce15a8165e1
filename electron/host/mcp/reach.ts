import { MemscopeError } from '../../../shared/model/errors';
import type { Session } from '../../../shared/model/session';
import { SessionReader } from '../../store/session-reader';
import { isPartOfParent, listSessions } from '../../store/sessions';
import type { Store } from '../../store/store';
import { projectRoot } from '../../support/project';

/** Which sessions an agent may read, and which of them is its own. */

export interface Scope {
  /** The folder that the agent works in. */
  folder: string;
  /** The folders of further projects that the user has opened to it. */
  others: string[] | 'all';
}

/** What an agent's harness, and never its model, says about a call. Most say nothing. */
export interface CallerHints {
  sessionId?: string | undefined;
  callId?: string | undefined;
  /** The session in which the server was started. The agent may since have begun another. */
  firstSessionId?: string | undefined;
}

const RECENT_SESSIONS = 8;
const RECENT_STEPS = 20;

export class Projects {
  private readonly roots = new Map<string, string>();

  constructor(
    private readonly scope: Scope,
    private readonly home: string,
  ) {}

  isOwn(folder: string | null): boolean {
    return folder !== null && this.rootOf(folder) === this.rootOf(this.scope.folder);
  }

  isOpen(folder: string | null): boolean {
    const { others } = this.scope;
    if (others === 'all' || this.isOwn(folder)) return true;
    return folder !== null && others.some((other) => this.rootOf(other) === this.rootOf(folder));
  }

  private rootOf(folder: string): string {
    const root = this.roots.get(folder) ?? projectRoot(folder, this.home);
    this.roots.set(folder, root);
    return root;
  }
}

export class Reach {
  /** The latest first. */
  readonly sessions: Session[];
  readonly caller: Session | null;

  constructor(
    private readonly store: Store,
    private readonly projects: Projects,
    hints: CallerHints,
  ) {
    this.sessions = listSessions(store).filter(({ project }) => projects.isOpen(project));
    this.caller = this.findCaller(hints) ?? null;
  }

  /** For notes and procedures. One that came from no session belongs to no project. */
  covers(sessionId: string | null): boolean {
    return (
      sessionId === null || this.projects.isOpen(null) || this.sessions.some(({ id }) => id === sessionId)
    );
  }

  /** By default the caller's. A session of another project is refused like one that does not exist. */
  reader(id: string | undefined): SessionReader {
    const session = id ? this.sessions.find((one) => one.id === id) : this.caller;
    if (session) return new SessionReader(this.store, session.id);
    throw new MemscopeError(
      'not-found',
      id ? 'This project has no session of that id.' : 'Memscope found no session of this project.',
    );
  }

  private findCaller({ sessionId, callId, firstSessionId }: CallerHints): Session | undefined {
    const own = this.sessions.filter(
      ({ project, origin }) => this.projects.isOwn(project) && (origin === 'imported' || origin === 'live'),
    );
    const named = own.find(({ id }) => id === sessionId) ?? this.withCall(own, callId);
    if (named) return named;
    const whole = own.filter((session) => !isPartOfParent(session));
    const first = whole.find(({ id }) => id === firstSessionId);
    const isLeft = whole.some(
      ({ format, startedAt }) => format === first?.format && (startedAt ?? 0) > (first.lastActivityAt ?? 0),
    );
    // An agent logs a tool call as it makes it, so the session that was last written is as a rule the caller's.
    return first && !isLeft ? first : whole[0];
  }

  private withCall(sessions: Session[], callId: string | undefined): Session | undefined {
    if (callId === undefined) return undefined;
    return sessions
      .slice(0, RECENT_SESSIONS)
      .find(({ id, steps }) =>
        [...new SessionReader(this.store, id).stepInfos(steps - RECENT_STEPS)].some(({ blocks }) =>
          blocks.some((block) => block.callId === callId),
        ),
      );
  }
}
