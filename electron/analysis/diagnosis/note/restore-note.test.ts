import { expect, test } from 'vitest';
import { maskSecrets } from '../../../support/secrets';
import { type Story, tell } from '../../testing/story';
import { restoreNoteAt } from './restore-note';

function noteOf(plot: (story: Story) => unknown, summary = 'Working.', later = (_: Story): unknown => null) {
  const reader = tell((story) => [plot(story), story.compact(summary), later(story)]);
  return restoreNoteAt(reader, reader.compactions().at(-1)!.step, (text) => maskSecrets(text).text);
}

function work(story: Story) {
  story.user('Never ship on Sundays. Can you fix the press?');
  story.run('pytest', 'bash: pytest: command not found', true);
  story.run('cd press && uv run pytest --barn=north');
  story.reply('The `Press` class only accepts weights in grams, because the scale reports integers.');
  story.reply('Two ways:\n1. Round the weights at the scale\n2. Store the weights as decimals\nWhich one?');
  story.user('2');
  story.run('git status');
  story.edit('/o/press/scale.py');
  story.tool('TodoWrite', { todos: [{ content: 'Migrate the old weights', status: 'pending' }] });
}

test('hands over rules, what worked, open items, decisions, findings and uncommitted work', () => {
  const { text, items } = noteOf(work);
  const of = (kind: string) =>
    items
      .filter((item) => item.kind === kind)
      .map((item) => item.text)
      .join('\n');
  expect(of('rule')).toBe('The user said “Never ship on Sundays.”');
  expect(of('worked')).toMatch(/`cd press && uv run pytest --barn=north`.*command not found/);
  expect(of('open')).toContain('Migrate the old weights');
  expect(of('decision')).toContain('Store the weights as decimals');
  expect(of('environment')).toContain('only accepts weights in grams');
  expect(of('uncommitted')).toContain('press/scale.py');
  expect(text).not.toMatch(/fix the press|git status/);
});

test('leaves out what the summary holds, and is empty with nothing to say', () => {
  expect(noteOf(work, 'No shipping on Sundays.').text).not.toContain('Sundays');
  expect(noteOf(work, noteOf(work).text).items).toEqual([]);
  expect(noteOf((story) => [story.user('Run the tests.'), story.reply('Done.')])).toEqual({
    text: '',
    items: [],
  });
});

test('uses nothing after the cut', () => {
  const later = (story: Story) => [
    story.user('You can ship on Sundays now. Never press pears.'),
    story.run('make pears'),
  ];
  expect(noteOf(work, 'Working.', later)).toEqual(noteOf(work));
});

test.each([
  ['a withdrawn rule', ['Never ship on Sundays.', 'Shipping on Sundays is fine now.']],
  ['a rule that was turned round', ['Never ship on Sundays.', 'Always ship on Sundays, I changed my mind.']],
  [
    'pasted output',
    ['See:\nsrc/a.go:3:1: must not ship on Sundays (lint)\n  12:3  error  Never ship on Sundays'],
  ],
])("does not give %s as the user's", (_, prompts) => {
  const { text } = noteOf((story) => prompts.map((prompt) => story.user(prompt)));
  expect(text).not.toMatch(/(?:never|not) ship on Sundays/i);
});

test('follows a rule across earlier cuts, and not into a branch that the user left', () => {
  const { text } = noteOf((story) => {
    story.user('Never ship on Sundays.');
    story.user('Never press pears.');
    story.writer.continueFrom([{ from: 0, to: 0 }], 'rewind');
    story.reply('Fine.');
    story.compact('First.');
    story.user('Go on.');
  });
  expect(text).toContain('Sundays');
  expect(text).not.toContain('pears');
});

test('masks a secret in a command', () => {
  const { text } = noteOf((story) => story.run('curl -u ann:madeUpWord https://example.com/crates'));
  expect(text).toContain('example.com/crates');
  expect(text).not.toContain('madeUp');
});

test('masks secrets, and stays within its size', () => {
  const { text } = noteOf((story) => {
    story.user('Always deploy with API_TOKEN=madeUp4f9a8b7c6d5e4f3a2b1c.');
    for (let n = 0; n < 300; n++) story.user(`Never press the apples of orchard number ${n}.`);
    story.user('Always deploy with API_TOKEN=madeUp4f9a8b7c6d5e4f3a2b1c.');
  });
  expect(text).toContain('API_TOKEN=');
  expect(text).not.toContain('madeUp');
  expect(text.length).toBeGreaterThan(5000);
  expect(text.length).toBeLessThanOrEqual(6000);
});

test('hands over what the agent put off, and where its plan is', () => {
  const { text } = noteOf((story) => {
    story.edit('/o/plans/new-press.md');
    story.reply('The scale still rounds badly. I am leaving the calibration of the scale for a separate PR.');
    story.reply('The deferred pressing runs when the barn door closes at night.');
  });
  expect(text).toContain('calibration of the scale for a separate PR');
  expect(text).toContain('`/o/plans/new-press.md`');
  expect(text).not.toContain('barn door');
});

test('hands over tasks that were made one by one, until they are closed', () => {
  const { text } = noteOf((story) => {
    story.tool('TaskCreate', { subject: 'Oil the press', description: 'Use linseed.' }, 'Task #1 created');
    story.tool('TaskCreate', { subject: 'Sweep the barn' }, 'Task #2 created');
    story.tool('TaskUpdate', { taskId: '2', status: 'completed' });
  });
  expect(text).toContain('Oil the press: Use linseed.');
  expect(text).not.toContain('Sweep');
});

test("hands over a review's points that no edit took up, from a list or a table", () => {
  const points = ['`weighCrate` is untested', '`pressApples` lacks a limit', '`fillBottles` has a race'];
  for (const line of [(n, point) => `${n}. ${point}`, (n, point) => `| ${n} | ${point} |`]) {
    const { text } = noteOf((story) => {
      story.reply(points.map((point, at) => line(at + 1, point)).join('\n'));
      story.user('Mend the second.');
      story.tool('Edit', { file_path: '/o/press.py', old_string: 'a', new_string: 'def pressApples(limit)' });
      story.user('Thanks.');
      story.user('Good.');
    });
    expect(text).toMatch(/weighCrate.*fillBottles/s);
    expect(text).not.toContain('pressApples');
  }
});

test('gives a refusal with its reason and with what it answers', () => {
  const { text } = noteOf((story) => {
    story.reply('I added the weight of each crate to the label.');
    story.user('No, take it off, because buyers would take it for the net weight.');
  });
  expect(text).toMatch(/weight of each crate.*net weight/);
});

test("leaves out a tool's calls that only fit their moment", () => {
  const { text } = noteOf((story) => {
    story.tool('mcp__web__click', { element: 'Order button', ref: 'e73' });
    story.tool('mcp__web__open', { url: 'http://localhost:5177' });
  });
  expect(text).toContain('localhost:5177');
  expect(text).not.toContain('e73');
});
