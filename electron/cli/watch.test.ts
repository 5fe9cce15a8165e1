import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { builtFile } from '../host/testing/built';
import { createSandbox } from '../host/testing/sandbox';
import { assistant, boundary, chain, summary, user } from '../importers/formats/claude-code/testing/fixtures';
import { jsonLines } from '../testing/stores';

// Windows has no way to send Ctrl-C to another process.
test.skipIf(process.platform === 'win32')(
  'import --watch prints each change, and Ctrl-C ends it well',
  async () => {
    const sandbox = createSandbox();
    onTestFinished(sandbox.remove);
    const args = [builtFile('memscope.js'), 'import', '--watch', sandbox.home, '--json'];
    const child = spawn(process.execPath, args, { env: sandbox.env });
    onTestFinished(() => void child.kill());
    let printed = '';
    child.stdout.on('data', (text) => {
      printed += text;
    });
    const lines = () =>
      printed
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    await expect.poll(lines).toEqual([{ sessions: [], warnings: [] }]);

    const records = chain([
      user('Never touch the billing tables.'),
      assistant('m', 'OK.'),
      boundary(),
      summary('We began.'),
    ]);
    const path = sandbox.write('logs/s.jsonl', jsonLines(records.slice(0, 2)));
    await expect.poll(() => lines().at(-1)).toEqual({ session: 's1', steps: 2, newSteps: 2 });
    appendFileSync(path, jsonLines(records.slice(2)));
    await expect
      .poll(() => lines().at(-1))
      .toEqual({ session: 's1', compaction: { step: 2, losses: 'Lost: “Never touch the billing tables.”' } });

    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
  },
);
