import { rmSync } from 'node:fs';
import { type Bench, median } from './suite';

const READLINE_BASELINE = `
  import { createReadStream, readdirSync, statSync } from 'node:fs';
  import { join } from 'node:path';
  import { createInterface } from 'node:readline';
  const path = process.argv[1];
  const logs = statSync(path).isFile()
    ? [path]
    : readdirSync(path, { recursive: true }).filter((name) => name.endsWith('.jsonl')).map((name) => join(path, name));
  let records = 0;
  for (const log of logs) {
    for await (const line of createInterface({ input: createReadStream(log), crlfDelay: Infinity })) {
      if (line !== '' && JSON.parse(line)) records++;
    }
  }
  console.log(records);
`;

export interface ImportRuns {
  importMs: number;
  baselineMs: number;
  peakRssBytes: number;
  /** The store of the last round. */
  store: string;
}

/** Whole processes in turn: Node's `readline` with `JSON.parse`, then `memscope import` into an empty store. */
export async function importAgainstBaseline(bench: Bench, log: string, rounds: number): Promise<ImportRuns> {
  const store = `${log}.store`;
  const baselines = [];
  const imports = [];
  for (let round = 0; round < rounds; round++) {
    rmSync(store, { recursive: true, force: true });
    baselines.push(await bench.script(READLINE_BASELINE, [log]));
    imports.push(await bench.memscope(['import', log, '--store', store]));
  }
  return {
    importMs: median(imports.map(({ ms }) => ms)),
    baselineMs: median(baselines.map(({ ms }) => ms)),
    peakRssBytes: Math.max(...imports.map(({ peakRssBytes }) => peakRssBytes)),
    store,
  };
}
