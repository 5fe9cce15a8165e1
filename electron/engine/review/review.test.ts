import { expect, test } from 'vitest';
import type { SettingsChange } from '../../../shared/model/compaction-settings';
import type { Verdict } from '../../../shared/model/review';
import type { CompactionRequest } from '../attempt';
import { rig, turns } from '../testing/rig';
import { setReviewerPresent } from './reviewers';

/** The reviewer sits in another process than the holder. */
async function underReview(settings: SettingsChange = {}, request: Partial<CompactionRequest> = {}) {
  const r = rig(settings);
  const page = r.spawn(2);
  setReviewerPresent(page.context, true);
  r.append(...turns(9));
  const before = r.texts();
  const result = r.engine.compact(r.id, { trigger: 'manual', ...request });
  await r.pass(1);
  const decide = async (verdict: Verdict) => {
    const { id, proposal } = r.openReview();
    page.decide(id, proposal.version, verdict);
    await r.pass(1);
  };
  const decisions = () => r.events('review-resolved').map((event) => 'decision' in event && event.decision);
  return { ...r, page, before, result, decide, decisions };
}

test.each([
  ['manual-only', 'manual', true],
  ['manual-only', 'auto', false],
  ['manual-only', 'overflow', false],
  ['always', 'auto', true],
  ['never', 'manual', false],
] as const)(
  'manual runs only; automatic ones commit at once: mode %s, %s run',
  async (review, trigger, reviewed) => {
    const { openReview, texts } = await underReview(review === 'manual-only' ? {} : { review }, { trigger });
    expect(openReview() !== undefined).toBe(reviewed);
    expect(texts().includes('the summary')).toBe(!reviewed);
  },
);

test('accept commits the proposed text', async () => {
  const { decide, result, texts, decisions, page, openReview } = await underReview();
  page.saveDraft(openReview().id, 1, 'half an edit');
  await decide({ action: 'accept' });
  expect((await result).summary).toBe('the summary');
  expect(texts()).toContain('the summary');
  expect(decisions()).toEqual(['accepted']);
});

test("accept with edits commits the person's text", async () => {
  const { decide, texts, decisions } = await underReview();
  await expect(decide({ action: 'edit', summary: ' ' })).rejects.toThrow(/empty/);
  await expect(decide({ action: 'edit', summary: 'x'.repeat(6000) })).rejects.toThrow(/no smaller/);
  await decide({ action: 'edit', summary: 'my words' });
  expect(texts()).toContain('my words');
  expect(texts()).not.toContain('the summary');
  expect(decisions()).toEqual(['edited']);
});

test('reject commits nothing: no compaction event, the same messages', async () => {
  const { decide, result, texts, log, before, events } = await underReview();
  await decide({ action: 'reject' });
  expect((await result).outcome).toBe('rejected');
  expect([texts(), log(), events('compaction-committed')]).toEqual([before, before, []]);
});

test('with no reviewer attached, a review is accepted at once and never hangs', async () => {
  const { engine, id, append, events } = rig({ review: 'always' });
  append(...turns(9));
  expect((await engine.compact(id)).outcome).toBe('committed');
  expect(events('review-resolved')).toMatchObject([{ decision: 'unreviewed' }]);
});

test('a reviewer counts as attached for 30 s after leaving, and not at all once killed', async () => {
  const { page, pass, decisions, dead, append, engine, id } = await underReview();
  setReviewerPresent(page.context, false);
  await pass(29);
  expect(decisions()).toEqual([]);
  await pass(2);
  expect(decisions()).toEqual(['unreviewed']);

  setReviewerPresent(page.context, true);
  dead.add(2);
  append(...turns(9));
  expect((await engine.compact(id)).outcome).toBe('committed');
});

test('a review that blocks an agent is accepted after 10 minutes without an edit, on a renewed lease', async () => {
  const { page, pass, decisions, openReview, result } = await underReview();
  await pass(500);
  page.saveDraft(openReview().id, 1, 'half an edit');
  await pass(599);
  expect(openReview().draft).toBe('half an edit');
  await pass(2);
  expect(await result).toMatchObject({ outcome: 'committed', summary: 'the summary' });
  expect(decisions()).toEqual(['unreviewed']);
});

test('one that a person started is never accepted for them, and outlives its process', async () => {
  const quit = new AbortController();
  const r = await underReview({ review: 'never' }, { attended: true, signal: quit.signal });
  r.page.saveDraft(r.openReview().id, 1, 'half an edit');
  setReviewerPresent(r.page.context, false);
  await r.pass(700);
  quit.abort();
  expect((await r.result).outcome).toBe('cancelled');

  const resumed = r.spawn(3).compact(r.id, { trigger: 'manual', attended: true, resume: r.openReview() });
  await r.pass(1);
  expect(r.openReview().draft).toBe('half an edit');
  await r.decide({ action: 'accept' });
  expect((await resumed).outcome).toBe('committed');
  expect(r.summarize).toHaveBeenCalledTimes(1);
});

test('regenerate asks again with a note, and can move the kept tail', async () => {
  const { decide, summarize, openReview, texts, before, flush } = await underReview();
  summarize.mockRejectedValueOnce(new Error('down'));
  await decide({ action: 'regenerate' });
  expect(openReview().proposal).toMatchObject({ version: 1, summary: 'the summary', error: 'down' });

  await expect(decide({ action: 'regenerate', tailFrom: 1 })).rejects.toThrow(/cannot begin at step 1/);
  summarize.mockResolvedValueOnce('second try');
  await decide({ action: 'regenerate', note: 'keep the ports', tailFrom: 10 });
  expect(summarize.mock.lastCall![0].note).toBe('keep the ports');
  await decide({ action: 'accept' });
  expect(texts()).toEqual([...before.slice(0, 3), 'second try', ...before.slice(10)]);
  expect(flush).toHaveBeenCalledTimes(1);
});

test('a decision on a proposal that is no longer current is refused, with the reason', async () => {
  const { decide, openReview, page, dead } = await underReview();
  const { id } = openReview();
  await decide({ action: 'regenerate' });
  expect(() => page.decide(id, 1, { action: 'accept' })).toThrow(/regenerated/);
  dead.add(1);
  expect(() => page.decide(id, 2, { action: 'accept' })).toThrow(/process that proposed it has ended/);
  dead.clear();
  await decide({ action: 'reject' });
  expect(() => page.decide(id, 2, { action: 'accept' })).toThrow(/rejected/);
});
