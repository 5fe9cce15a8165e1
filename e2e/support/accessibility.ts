import { readFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';

const AXE = readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');

async function findFaults(): Promise<string[]> {
  const { axe } = window as any;
  // The other rules report nothing serious, and one of them is among the slowest.
  const lesser = axe._audit.rules.filter(({ impact }) => impact === 'minor' || impact === 'moderate');
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
  const { violations } = await axe.run({ rules, resultTypes: ['violations'] });
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
  );
}

/** Fails on any serious or critical fault that axe finds in the page as it is now. */
export async function expectAccessible(page: Page): Promise<void> {
  // Once for each page, since loading it takes longer than most audits.
  if (await page.evaluate(() => !('axe' in window))) await page.evaluate(`${AXE};0`);
  expect(await page.evaluate(findFaults)).toEqual([]);
}
