import { describe, expect, test } from 'vitest';
import { GUARD_EVENT_TYPES } from '../../../../shared/model/guards';
import { SessionReader } from '../../../store/session-reader';
import {
  importPath,
  importRecords,
  jsonLines,
  tempFile,
  tempFolder,
  windowLines,
} from '../../../testing/stores';
import { countsOf } from '../../testing/fixture';
import {
  compact,
  history,
  logged,
  message,
  modelCall,
  numbered,
  result,
  start,
  summary,
} from './testing/fixtures';

const following = (...events: object[]) => importRecords(numbered([...start, ...events]));
const next = logged(message('user', 'Next'));
const warning = (text: string) => ({
  type: 'watch_warn',
  target: 'context.compaction',
  trigger: 'auto_compact',
  message: text,
});

describe('atman', () => {
  test('without a checkpoint the range is applied, both ends included', async () => {
    const { reader } = await following(logged(summary), compact({ replacement_msg_seq: 6 }), next);
    expect(windowLines(reader)).toEqual(['summary: Listed.', 'reply: One.', 'prompt: Next']);
    expect(reader.compactions()).toMatchObject([{ recordedTokensBefore: 500 }]);
  });

  test.each([
    ['names no replacement', {}],
    ['is out of bounds', { replacement_msg_seq: 6, compacted_range_end: 40 }],
    ['saves nothing', { replacement_msg_seq: 6, after_tokens: 500 }],
  ])('a compaction that %s does nothing', async (_, fields) => {
    expect((await following(logged(summary), compact(fields), next)).session.compactionCount).toBe(0);
  });

  test('a log that ends before its checkpoint has the compaction, and the checkpoint then corrects it', async () => {
    const stated = [logged(summary), compact({ replacement_msg_seq: 6 })];
    expect(windowLines((await following(...stated)).reader)).toEqual(['summary: Listed.', 'reply: One.']);
    const turn = '[atman: compacted turn output]\nOne file.';
    const { reader } = await following(...stated, {
      type: 'checkpoint',
      messages: [summary, history[0], message('assistant', turn)],
    });
    expect(reader.compactions()).toHaveLength(1);
    expect(windowLines(reader)).toEqual(['summary: Listed.', 'prompt: List', `summary: ${turn}`]);
  });

  test('its title, project and budget are read from beside the log', async () => {
    const folder = tempFolder();
    tempFile(JSON.stringify({ title: 'Listing', project_root: '/app' }), 'meta.json', folder);
    tempFile(JSON.stringify({ window_budget: 64_000 }), 'context_state.json', folder);
    const { session } = await importPath(tempFile(jsonLines(numbered(start)), 'events.jsonl', folder));
    expect(session).toMatchObject({ title: 'Listing', project: '/app', limitTokens: 64_000 });
  });

  test('an attempt that starts and fails is in the guard history, and other tags are no surprise', async () => {
    const { reader, warnings } = await following(
      { type: 'compaction_started', before_tokens: 900 },
      { type: 'content_filter_hit' },
      { type: 'compaction_failed', reason: 'cancelled' },
    );
    expect(warnings).toEqual([]);
    expect(reader.events(GUARD_EVENT_TYPES)).toMatchObject([{ tokens: 900 }, { message: 'cancelled' }]);
  });

  test('a checkpoint that only rewrites a result is a micro-compaction', async () => {
    const { reader } = await following(compact({ compacted_range_end: 0 }), {
      type: 'checkpoint',
      messages: history.with(2, result('[cut]')),
    });
    expect(reader.compactions()).toMatchObject([{ kind: 'micro' }]);
    expect(windowLines(reader)).toEqual([
      'prompt: List',
      'tool-call: ls {}',
      'tool-result: [cut]',
      'reply: One.',
    ]);
  });

  test('a legacy summary is known by its marker', async () => {
    const legacy = message('system', 'Listed.\n[atman:compact seq_start=0 seq_end=2 count=3]');
    const { reader } = await following(compact({}), { type: 'checkpoint', messages: [legacy] });
    expect(windowLines(reader)).toEqual(['summary: Listed.']);
  });

  test('a warning that says "skipping" can be followed by a placeholder, and names the limits', async () => {
    const text =
      'context 900 > threshold 800 (budget 1000, model a); skipping compaction: LLM summary failed';
    const { reader, session } = await following(warning(text), compact({}), {
      type: 'checkpoint',
      messages: [summary],
    });
    expect(reader.compactions()).toMatchObject([{ fallback: true }]);
    expect(reader.events(GUARD_EVENT_TYPES).map(({ type }) => type)).toEqual([
      'compaction-failed',
      'compaction-committed',
    ]);
    expect(session).toMatchObject({ triggerTokens: 800, limitTokens: 1000 });
  });

  test('review outcomes are events', async () => {
    const decisions = ['AcceptAsIs', 'Reject', { AcceptEdited: { summary: 'Better.' } }];
    const resolved = decisions.map((decision) => ({
      type: 'compact_review_resolved',
      review_id: 'v',
      decision,
    }));
    const { reader } = await following(
      { type: 'compact_review_requested', review: { review_id: 'v', summary: 'Draft.' } },
      ...resolved,
      { ...resolved[0], abandoned: true },
    );
    expect(reader.events(GUARD_EVENT_TYPES)).toMatchObject([
      { type: 'review-requested', summary: 'Draft.' },
      { decision: 'accepted' },
      { decision: 'rejected' },
      { decision: 'edited', text: 'Better.' },
      { decision: 'abandoned' },
    ]);
  });

  test('a spawned run and its descendants are a child session with its own context', async () => {
    const imported = await following(
      { type: 'flow_start', run_id: 'sub', parent_run_id: 'root', spawned: true },
      { type: 'flow_start', run_id: 'deeper', parent_run_id: 'sub', spawned: false },
      modelCall(9000, { run_id: 'deeper' }),
      logged(message('assistant', 'Found.'), 'deeper'),
    );
    const child = new SessionReader(imported.store, imported.sessionIds[1]!).session;
    expect(child).toMatchObject({ parentId: imported.session.id, steps: 1, peakContextTokens: 9100 });
    expect(countsOf(imported)).toEqual([1, 2, 1, 1, 0, 400]);
  });

  test('a degraded attachment becomes a notice, and an injection is sent once it is injected', async () => {
    const inject = (state: string) => ({
      type: 'user_inject',
      injection: { state },
      context_message: message('user', 'Hurry'),
    });
    const degraded = {
      type: 'attachment_degraded',
      message_seq: 6,
      part_index: 1,
      file_basename: 'a.png',
      reason: 'too large',
    };
    const { reader } = await following(
      logged(message('user', 'See', { type: 'image' })),
      degraded,
      inject('pending'),
      inject('injected'),
    );
    expect(windowLines(reader).slice(4)).toEqual([
      'prompt: See\n[attachment unavailable: a.png — too large]',
      'prompt: Hurry',
    ]);
  });

  test('a fact journal is recognised and refused', async () => {
    await expect(importRecords([{ format: 'atman-fact-journal', version: 1 }])).rejects.toThrow(
      'fact journal, which is not supported',
    );
  });
});
