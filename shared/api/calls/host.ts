import { z } from 'zod';
import type { Job } from '../../model/job';
import { declareCall } from '../define';

export interface DoorInfo {
  door: 'desktop' | 'browser';
  version: string;
  storeFolder: string;
}

export const jobCalls = {
  /** Running jobs, and the latest finished ones. */
  'jobs.list': declareCall('write', {}).returns<Job[]>(),
  'jobs.cancel': declareCall('write', { id: z.string() }).returns<void>(),
};

export const shellCalls = {
  'shell.info': declareCall('shell', {}).returns<DoorInfo>(),
  /** The native dialog; empty when dismissed. The browser door refuses: use `library.browse`. */
  'shell.pickPaths': declareCall('shell', { pick: z.enum(['files', 'folder']) }).returns<string[]>(),
  /** Shows a web address and, if the person agrees, opens it. The browser door refuses. */
  'shell.openLink': declareCall('shell', { url: z.string().max(8192) }).returns<void>(),
  /** The import of the paths that the app was started with. Answered once, so a reload stays put. */
  'shell.takeLaunchJob': declareCall('shell', {}).returns<{ jobId: string } | null>(),
};

export type MenuCommand = 'open-files' | 'open-folder' | 'go-library' | 'command-palette';

export interface HostPushes {
  /** Some thread or process committed to the store. */
  'store.changed': Record<string, never>;
  'job.updated': Job;
  /** A second launch, or the system, handed us paths: show what this job imports. */
  'shell.reveal': { jobId: string };
  'shell.menu': { command: MenuCommand };
}
