import type { z } from 'zod';
import type { Reply } from '../model/errors';
import { mergeOnce } from '../model/names';
import { connectCalls } from './calls/connect';
import { engineCalls, reviewCalls } from './calls/engine';
import { guardsCalls } from './calls/guards';
import { jobCalls, type Pushes, shellCalls } from './calls/host';
import { insightsCalls } from './calls/insights';
import { libraryCalls } from './calls/library';
import { liveCalls } from './calls/live';
import { lossCalls } from './calls/loss';
import { memoryCalls } from './calls/memory';
import { modelsCalls } from './calls/models';
import { pinCalls } from './calls/pins';
import { replayCalls } from './calls/replay';
import { searchCalls } from './calls/search';
import { sessionCalls } from './calls/session';
import { shareCalls } from './calls/share';
import { treeCalls } from './calls/tree';
import type { OutputOfSpec } from './define';

/** The calls that the host's handlers answer. */
export const hostCalls = mergeOnce(
  'call',
  libraryCalls,
  sessionCalls,
  jobCalls,
  replayCalls,
  treeCalls,
  lossCalls,
  engineCalls,
  reviewCalls,
  guardsCalls,
  modelsCalls,
  memoryCalls,
  searchCalls,
  shareCalls,
  liveCalls,
  insightsCalls,
  connectCalls,
  pinCalls,
);

export const calls = mergeOnce('call', hostCalls, shellCalls);

export type CallName = keyof typeof calls;
export type HostCallName = keyof typeof hostCalls;
export type InputOf<Name extends CallName> = z.input<(typeof calls)[Name]['input']>;
/** As its handler gets it, with the defaults filled in. */
export type CheckedInputOf<Name extends CallName> = z.output<(typeof calls)[Name]['input']>;
export type OutputOf<Name extends CallName> = OutputOfSpec<(typeof calls)[Name]>;

export type PushName = keyof Pushes;
export type Push = { [Name in PushName]: { name: Name; payload: Pushes[Name] } }[PushName];

/** All that a page can reach. The preload exposes one; in a browser, HTTP stands behind it. */
export interface Bridge {
  call<Name extends CallName>(name: Name, input: InputOf<Name>): Promise<Reply<OutputOf<Name>>>;
  /** Returns the function that ends the subscription. */
  subscribe(listener: (push: Push) => void): () => void;
  /** The path of a dropped `File`; null in a browser, which has to upload it. */
  pathOf(file: object): string | null;
}
