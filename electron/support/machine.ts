import { homedir } from 'node:os';

/** The parts of the environment that say where agents keep their logs. Tests pass their own. */
export interface Machine {
  home: string;
  platform: NodeJS.Platform;
  env: Record<string, string | undefined>;
}

export function thisMachine(): Machine {
  return { home: homedir(), platform: process.platform, env: process.env };
}
