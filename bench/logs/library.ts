import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../electron/support/random';
import { claudeCodeRecords } from './claude-code';
import { Prose, writeLog } from './prose';

const SESSIONS_PER_PROJECT = 50;

/** Claude Code logs in the folders `project-0`, `project-1` and so on. */
export function writeLibrary(folder: string, sessions: number, recordsOf: (session: number) => number): void {
  const prose = new Prose(seededRandom(1));
  for (let seed = 0; seed < sessions; seed++) {
    const project = join(folder, `project-${Math.floor(seed / SESSIONS_PER_PROJECT)}`);
    mkdirSync(project, { recursive: true });
    writeLog(join(project, `${seed}.jsonl`), claudeCodeRecords({ seed, prose }), {
      records: recordsOf(seed),
    });
  }
}
