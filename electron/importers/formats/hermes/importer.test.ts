import { describe, expect, test } from 'vitest';
import { sessionFindings } from '../../../analysis/findings/findings';
import { SessionReader } from '../../../store/session-reader';
import { listSessions } from '../../../store/sessions';
import { seededRandom } from '../../../support/random';
import { importPath, importRecords, windowLines } from '../../../testing/stores';
import { malformedWindows } from '../../testing/conformance';
import { countsOf, stepsIn } from '../../testing/fixture';
import {
  assistant,
  CLOSING,
  calling,
  exported,
  type Row,
  result,
  summary,
  summaryText,
  user,
} from './testing/fixtures';
import { hermesHome } from './testing/home';
import { FIRST_SCHEMA } from './testing/schema';

const talk = [
  user('a'),
  assistant('A'),
  user('b'),
  calling('c1'),
  result('c1', 'long'),
  assistant('B'),
  user('c'),
  assistant('C'),
];
const shown = (text: string) => `summary: ${summaryText(text)}`;
const findingsOf = (reader: SessionReader) =>
  sessionFindings(reader).map(({ severity, rule }) => `${severity} ${rule}`);

function withTalk(schema?: string) {
  const hermes = hermesHome(schema);
  hermes.start('s', { system_prompt: 'Be brief.' }, ...talk);
  return hermes;
}

describe('a compaction in place', () => {
  test.each([false, true])(
    'keeps the steps that it copies, and counts them once (later: %s)',
    async (later) => {
      const hermes = withTalk();
      hermes.compact('s', { head: 2, tail: 2, later }, [summary('One.')]);
      hermes.say('s', user('d'), assistant('D'));
      hermes.compact('s', { head: 2, tail: 1, later }, [summary('Two.')]);
      hermes.say('s', user('c'));
      const { reader, warnings } = await hermes.look();
      expect(warnings).toEqual([]);
      expect(countsOf(reader)).toEqual([5, 5, 1, 1, 2, null]);
      expect(stepsIn(reader.window(9))).toEqual([0, 1, 2, 9, 7, 8]);
      expect(windowLines(reader)).toEqual([
        'system: Be brief.',
        'prompt: a',
        'reply: A',
        shown('Two.'),
        'reply: D',
        'prompt: c',
      ]);
      expect(findingsOf(reader).filter((it) => it.startsWith('error'))).toEqual([]);
    },
  );

  test.each([
    [
      'before',
      `[PRIOR CONTEXT — for reference only]\nc\n\n[END OF PRIOR CONTEXT — COMPACTION SUMMARY BELOW]\n\n${summaryText('S')}\n\n${CLOSING}`,
      [0, 1, 7, 9, 8],
    ],
    ['after', `${summaryText('S')}\n\n${CLOSING}\n\nc`, [0, 1, 9, 7, 8]],
  ])('splits off a real message that is merged in %s the summary', async (_, content, steps) => {
    const hermes = withTalk();
    hermes.compact('s', { head: 1, tail: 1 }, [user(content)]);
    const { reader } = await hermes.look();
    expect(stepsIn(reader.window(9))).toEqual(steps);
    expect(reader.summaryText(9)).toBe(`${summaryText('S')}\n\n${CLOSING}`);
  });

  test.each<[Row, boolean]>([
    [assistant('  [CONTEXT SUMMARY]: old'), false],
    [user('[CONTEXT COMPACTION] Summary generation was unavailable.'), true],
    [summary('A deterministic fallback.\n## Last Dropped Turns\n- b'), true],
    [{ ...user('In any words'), _compressed_summary: 1 }, false],
  ])('knows the summary %j', async (row, fallback) => {
    const hermes = withTalk();
    hermes.compact('s', { head: 0, tail: 2 }, [row]);
    const { reader } = await hermes.look();
    expect(reader.summaryText(9)).toBe(row.content);
    expect(reader.compactions().map((it) => it.fallback ?? false)).toEqual([fallback]);
  });

  test('that only prunes is a micro-compaction, also when it lies further back', async () => {
    const hermes = withTalk();
    hermes.compact('s', { head: 8, tail: 0 }, [], (row) =>
      row.role === 'tool' ? { ...row, content: '[cut]' } : row,
    );
    hermes.compact('s', { head: 1, tail: 2 }, [summary('S')]);
    const { reader } = await hermes.look();
    expect(reader.compactions().map(({ kind }) => kind)).toEqual(['micro', 'summary']);
    expect(windowLines(reader, 9)).toContain('tool-result: [cut]');
  });

  test('that keeps nothing and writes no summary still empties the window', async () => {
    const hermes = withTalk();
    hermes.compact('s', { head: 0, tail: 0 }, []);
    hermes.say('s', user('z'));
    expect(windowLines((await hermes.look()).reader)).toEqual(['system: Be brief.', 'prompt: z']);
  });

  test('a task list that is folded into the last prompt does not hide that it was kept', async () => {
    const hermes = withTalk();
    const fold = (row: Row) =>
      row.content === 'c' ? { ...row, content: 'c\n\n[Your active task list] x' } : row;
    hermes.compact('s', { head: 0, tail: 2 }, [summary('S')], fold);
    const { reader } = await hermes.look();
    expect(windowLines(reader).slice(2)).toEqual([
      'prompt: c',
      'injected: [Your active task list] x',
      'reply: C',
    ]);
    expect(reader.session.userPrompts).toBe(3);
  });
});

describe('rows', () => {
  test('encoded content, BLOBs, what the model really got, and synthetic prompts', async () => {
    const hermes = hermesHome();
    const parts = [{ type: 'text', text: 'Look' }, { type: 'image_url' }];
    hermes.insert('system_prompts', { hash: 'h', prompt: 'Shared.' });
    hermes.start(
      's',
      { system_prompt: 'Inline.', system_prompt_hash: 'h' },
      user(`\0json:${JSON.stringify(parts)}`),
      result('c1', `\0json:${JSON.stringify({ _multimodal: true, content: parts })}`),
      user('\0json:{torn'),
      { ...user(Buffer.from('Café')), timestamp: 'soon' },
      { ...user('Go'), api_content: 'Go\n\n<memory>tea</memory>', timestamp: 1e300 },
      user('[System: resumed]'),
      { ...assistant('Done.'), reasoning: 'Hm.', tool_calls: '[{broken' },
      { role: 'session_meta' },
    );
    const { reader, warnings } = await hermes.look();
    expect(warnings).toEqual([]);
    expect(windowLines(reader)).toEqual([
      'system: Shared.',
      'prompt: Look\n[image]',
      'tool-result: Look\n[image]',
      'prompt: \0json:{torn',
      'prompt: Café',
      'prompt: Go',
      'injected: <memory>tea</memory>',
      'injected: [System: resumed]',
      'thinking: Hm.',
      'reply: Done.',
    ]);
  });

  test('undone ones stay in the transcript and leave the window', async () => {
    const hermes = withTalk();
    hermes.withdraw(hermes.live('s').slice(2));
    const atOnce = await importPath(hermes.path);
    expect(windowLines(atOnce.reader)).toEqual(['system: Be brief.', 'prompt: a', 'reply: A']);
    hermes.say('s', user('z'));
    const { reader } = await hermes.look();
    expect(windowLines(reader, 8)).toContain('reply: C');
    expect(stepsIn(reader.window(9))).toEqual([0, 1, 2, 9]);
  });

  test('ones that are deleted and written again, to retry or to compact, lose nothing that we stored', async () => {
    const hermes = withTalk(FIRST_SCHEMA);
    const replace = (...rows: Row[]) => {
      hermes.database.exec('DELETE FROM messages');
      hermes.say('s', ...rows);
      return hermes.look();
    };
    await hermes.look();
    const retried = await replace(...talk.slice(0, 7), assistant('C again'));
    expect(stepsIn(retried.reader.window(9))).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 9]);
    const compacted = await replace(talk[0]!, summary('S'), assistant('C again'), user('d'));
    expect(stepsIn(compacted.reader.window(11))).toEqual([0, 1, 10, 9, 11]);
    expect(compacted.reader.readStep(8).blocks[0]?.text).toBe('C');
  });

  test('after any mix of turns, undos and compactions, followed or not, the window is the live rows', async () => {
    for (let seed = 0; seed < Number(process.env.MEMSCOPE_FUZZ_ROUNDS ?? 20); seed++) {
      const random = seededRandom(seed);
      const hermes = withTalk();
      const later = seed % 2 === 0;
      let [prompts, compactions] = [3, 0];
      for (let turn = 0; turn < 12; turn++) {
        const rows = hermes.live('s');
        if (rows.length > 9 && random.between(0, 2) === 0) {
          const keep = { head: random.between(0, 3), tail: random.between(0, 5), later };
          hermes.compact('s', keep, [summary(`Number ${++compactions}.`)]);
        } else if (random.between(0, 4) === 0 && rows.at(-1)?.content === `Reply ${turn - 1}`) {
          hermes.withdraw(rows.slice(-4));
        }
        const prompt = random.pick(['Go on', `Prompt ${turn}`]);
        hermes.say(
          's',
          user(prompt),
          calling(`t${turn}`),
          result(`t${turn}`, 'ok'),
          assistant(`Reply ${turn}`),
        );
        prompts++;
        if (random.between(0, 2) === 0) await hermes.look();
      }
      const expected = hermes.live('s').map(({ content }) => content ?? 'ls {}');
      for (const { reader } of [await hermes.look(), await importPath(hermes.path)]) {
        const texts = windowLines(reader).map((line) => line.replace(/^\S+ /, ''));
        expect(texts.slice(1), `seed ${seed}`).toEqual(expected);
        expect(reader.session, `seed ${seed}`).toMatchObject({
          userPrompts: prompts,
          compactionCount: compactions,
        });
        expect(malformedWindows(reader)).toEqual([]);
      }
    }
  });
});

describe('rotation', () => {
  const opening = [talk[0]!, summary('S'), ...talk.slice(-2), user('d')];

  test("is the parent's last step, in the first schema too, and the child is its continuation", async () => {
    const hermes = withTalk(FIRST_SCHEMA);
    hermes.endByCompaction('s');
    hermes.start('next', { parent_session_id: 's' }, ...opening);
    const { reader, store } = await hermes.look();
    expect(stepsIn(reader.window(9))).toEqual([0, 1, 9, 7, 8]);
    expect(reader.summaryText(9)).toBe(summaryText('S'));
    expect(findingsOf(reader).filter((it) => it.includes('continuation'))).toEqual([]);
    const child = new SessionReader(store, 'next');
    expect(child.session).toMatchObject({ parentId: 's', relation: 'continuation', compactionCount: 0 });
    expect(windowLines(child)).toEqual(['prompt: a', shown('S'), 'prompt: c', 'reply: C', 'prompt: d']);
  });

  test('without a continuation is an error until one comes, and with two is another', async () => {
    const hermes = withTalk();
    hermes.endByCompaction('s');
    hermes.start('helper', { parent_session_id: 's', source: 'tool' }, user('Search'));
    expect(findingsOf((await hermes.look()).reader)).toEqual(['error missing-continuation']);
    hermes.start('one', { parent_session_id: 's' });
    expect(findingsOf((await hermes.look()).reader)).toEqual([]);
    hermes.say('one', ...opening);
    hermes.start('two', { parent_session_id: 's' }, ...opening);
    const { reader } = await hermes.look();
    expect(findingsOf(reader)).toContain('error forked-continuation');
    expect(reader.session.compactionCount).toBe(1);
  });

  test('a marker counts only where it names the parent', async () => {
    const hermes = withTalk();
    hermes.endByCompaction('s');
    const configs = [
      { _branched_from: 's' },
      { _delegate_from: 's' },
      { _reset_from: 's' },
      { _branched_from: 'x' },
    ];
    configs.forEach((model_config, index) => {
      hermes.start(`child${index}`, { parent_session_id: 's', model_config }, user('Hi'));
    });
    hermes.start('empty');
    const sessions = listSessions((await hermes.look()).store).sort((a, b) => a.id.localeCompare(b.id));
    expect(sessions.map(({ relation }) => relation)).toEqual([
      'fork',
      'subagent',
      null,
      'continuation',
      null,
    ]);
  });

  test('reads the same from an export, in either order or as one lineage', async () => {
    const parent = exported('s', talk, { end_reason: 'compression' });
    const child = exported('next', opening, { parent_session_id: 's' });
    for (const records of [[parent, child], [child, parent], [{ ...child, segments: [parent, child] }]]) {
      const { store } = await importRecords(records);
      expect(stepsIn(new SessionReader(store, 's').window(8))).toEqual([0, 8, 6, 7]);
      expect(new SessionReader(store, 'next').session.relation).toBe('continuation');
    }
    expect(findingsOf((await importRecords([parent])).reader)).toEqual(['warning missing-continuation']);
  });
});
