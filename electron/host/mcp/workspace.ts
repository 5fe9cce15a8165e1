import { isDeepStrictEqual } from 'node:util';
import { serverMarks } from '../../agents/hook/marks';
import { importPaths } from '../../importers/import-paths';
import { ProjectLogs } from '../../importers/project-logs';
import {
  copiedDeletions,
  copyDeletions,
  type Deletions,
  deletionsIn,
  temporaryStoreWithout,
} from '../../store/deleted-copy';
import { toFailure } from '../../store/failures';
import { Store } from '../../store/store';
import type { Machine } from '../../support/machine';
import type { HostContext } from '../context';
import { createLocalContext } from '../local-context';
import { type CallerHints, Projects, Reach, type Scope } from './reach';

export interface WorkspaceOptions {
  storeFolder: string;
  scope: Scope;
  machine: Machine;
}

/** What a tool answers from. */
export interface Desk {
  context: HostContext;
  reach: Reach;
  /** Why the user's store is not used, if it is not. Only the logs themselves are then at hand. */
  storeFault: string | null;
  /** The time ran out before all logs were read. The next call goes on with them. */
  isBehind: boolean;
}

/** An agent is waiting, and gives up on a tool after a minute. */
const STORE_WAIT_MS = 1500;
const LATEST_LOG_MS = 20_000;
const OLDER_LOGS_MS = 4000;
const MAX_LOGS = 50;

/** Brings the project's logs up to date before each call: in the user's store, or else in a temporary one. */
export class Workspace {
  private readonly projects: Projects;
  private readonly logs: ProjectLogs;
  private store: Store | null = null;
  private spare: Store | null = null;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: WorkspaceOptions) {
    this.projects = new Projects(options.scope, options.machine.home);
    this.logs = new ProjectLogs(options.machine, (folder) => this.projects.isOpen(folder));
  }

  /** Calls take turns, since two imports cannot share a connection. */
  answer<Result>(hints: CallerHints, work: (desk: Desk) => Result | Promise<Result>): Promise<Result> {
    const answer = this.queue.then(() => this.answerNow(hints, work));
    this.queue = answer.catch(() => undefined);
    return answer;
  }

  async close(): Promise<void> {
    await this.queue;
    for (const store of [this.store, this.spare]) store?.close();
    this.store = this.spare = null;
  }

  private async answerNow<Result>(
    hints: CallerHints,
    work: (desk: Desk) => Result | Promise<Result>,
  ): Promise<Result> {
    let deleted: Deletions | undefined;
    let isWorking = false;
    try {
      this.store ??= Store.open(this.options.storeFolder, undefined, STORE_WAIT_MS);
      deleted = deletionsIn(this.store);
      // This also tries the lock. A long import writes on a thread of its own, which would wait far longer for it.
      copyDeletions(this.store);
      isWorking = true;
      const result = await this.workIn(this.store, null, hints, work);
      serverMarks(this.options.storeFolder).take('failed');
      return result;
    } catch (error) {
      const { kind, message } = toFailure(error);
      if (isWorking && (kind === 'bad-input' || kind === 'not-found')) throw error;
      this.showFailure(message);
      this.store?.close();
      this.store = null;
      deleted ??= copiedDeletions(this.options.storeFolder);
      return this.workIn(this.spareWithout(deleted), message, hints, work);
    }
  }

  /** One from an earlier call may hold a session that has been deleted since. */
  private spareWithout(deleted: Deletions): Store {
    if (this.spare && isDeepStrictEqual(deletionsIn(this.spare), deleted)) return this.spare;
    this.spare?.close();
    this.spare = temporaryStoreWithout(deleted);
    return this.spare;
  }

  private showFailure(message: string): void {
    try {
      serverMarks(this.options.storeFolder).set(
        'failed',
        `The MCP server could not use the store. ${message}`,
      );
    } catch {
      // Where the store's folder cannot be written, the agent still gets its answer.
    }
  }

  private async workIn<Result>(
    store: Store,
    storeFault: string | null,
    hints: CallerHints,
    work: (desk: Desk) => Result | Promise<Result>,
  ): Promise<Result> {
    const isBehind = !(await this.catchUp(store));
    const context = createLocalContext(store, this.options.machine);
    try {
      return await work({
        context,
        reach: new Reach(store, this.projects, hints),
        storeFault,
        isBehind,
      });
    } finally {
      await context.close();
    }
  }

  /** False if the time ran out. */
  private async catchUp(store: Store): Promise<boolean> {
    const deadline = new AbortController();
    const { signal } = deadline;
    let timer = setTimeout(() => deadline.abort(), LATEST_LOG_MS);
    let logs = 0;
    try {
      for await (const path of this.logs.latestFirst(signal)) {
        await importPaths(store, [path], { signal, leavesDeleted: true }).catch(unlessOfThisLog);
        if (++logs === MAX_LOGS) break;
        if (logs > 1) continue;
        clearTimeout(timer);
        timer = setTimeout(() => deadline.abort(), OLDER_LOGS_MS);
      }
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** A log that is unreadable, or that the user deleted from the store, must not hide the others. */
function unlessOfThisLog(error: unknown): void {
  if (toFailure(error).kind !== 'bad-input') throw error;
}
