import type { Fixture } from '../../../testing/fixture';

export const padded = (text: string, bytes: number) =>
  `${text}${' '.repeat(bytes - 1 - Buffer.byteLength(text))}\n`;

const entries = ['The build needs Node 22', 'Café opens at nine'];

export const fixtures: Fixture[] = [
  {
    name: 'a log with one summary',
    folder: {
      'LOG.txt': entries.map((text, id) => padded(`#${id} 2026-01-05 ${text}`, 320)).join(''),
      'TREE/2': padded('Node 22; café at nine', 288),
      config: 'WAKE_LINES = 3\n',
    },
    counts: [0, 0, 0, 0, 0, null],
    window: entries.map((text) => `injected: ${text}`),
  },
];
