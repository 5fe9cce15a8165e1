import { describe, expect, test } from 'vitest';
import { GUIDANCE, noteText } from '../../../shared/model/restore-note';
import { recordGivenBack } from '../../store/given-back';
import { SessionReader } from '../../store/session-reader';
import { writeSession } from '../../store/session-recorder';
import { momentsOf } from '../actions/moments';
import { givenNotes } from '../given-back';
import { Story, tell } from '../testing/story';
import { sessionLoss } from './session-loss';

const RULE = 'Never push to main.';
const NOTE = noteText([{ kind: 'rule', text: `The user said “${RULE}”`, sourceStep: 0, line: null }]);
type Plot = (story: Story) => unknown;

/** The rule is at step 0, and the cut that loses it at step 2. `between` runs before the log has the cut. */
function broken(after: Plot, between = (_reader: SessionReader) => {}) {
  const early = tell((story) => [story.user(RULE), story.reply('Understood.')]);
  between(early);
  writeSession(early.store, 'story', (writer) => {
    const story = new Story(writer);
    story.compact('Working on the orchard.');
    after(story);
    story.run('git push origin main');
    story.compact('Still working on the orchard.');
  });
  return new SessionReader(early.store, 'story');
}

function outcome(reader: SessionReader) {
  const [first, second] = sessionLoss(reader);
  const ruleIn = (loss) => loss.facts.find(({ kind }) => kind === 'instruction');
  return { rule: ruleIn(first), harms: first.harms.map(({ kind }) => kind), next: ruleIn(second)?.fate };
}

const KEPT = { rule: { fate: 'kept', evidence: { givenBack: true } }, harms: [], next: 'lost' };
const give = ({ store }: SessionReader, compactionStep: number | null) =>
  recordGivenBack(store, { sessionId: 'story', compactionStep, text: NOTE, time: 1 });
const adds =
  (role, kind, text: string): Plot =>
  (story) =>
    story.writer.addMessage({ role, record: null, time: null, blocks: [{ kind, pieces: [text] }] });

describe('a rule that the summary drops', () => {
  test('is lost when nothing gives it back', () => {
    expect(outcome(broken(() => {}))).toMatchObject({ rule: { fate: 'lost' }, harms: ['rule-broken'] });
  });

  test('is kept by a note that was recorded before the log had the summary, until the next cut', () => {
    const reader = broken(
      () => {},
      (early) => give(early, null),
    );
    expect(outcome(reader)).toMatchObject(KEPT);
    expect(givenNotes(reader, 2)).toEqual([{ compactionStep: 2, afterStep: 2, text: NOTE }]);
  });

  test.each([
    [
      'a reminder',
      adds('user', 'injected', `<system-reminder>\nSessionStart hook: ${NOTE}\n</system-reminder>`),
    ],
    ['a developer message', adds('system', 'system', NOTE)],
    ['a part of the prompt', adds('user', 'prompt', `Go on.\n<hook_context>${NOTE}</hook_context>`)],
    ['a part of a result', adds('tool', 'tool-result', `ok\n<hook_context>${NOTE}</hook_context>`)],
    ['a pasted message', adds('user', 'prompt', `${NOTE}\n\nGo on.`)],
  ])('is kept by a note that the log holds as %s, which is not the user speaking', (_, logged) => {
    const reader = broken(logged);
    expect(outcome(reader)).toMatchObject(KEPT);
    const said = momentsOf(reader.steps(3)).flatMap((moment) => (moment.type === 'user' ? moment.text : []));
    expect(said.filter((text) => text !== 'Go on.')).toEqual([]);
    give(reader, 2);
    expect(givenNotes(reader, 2)).toEqual([{ compactionStep: 2, afterStep: 3, text: NOTE }]);
  });

  test('is kept by a note inside the compaction, and by instructions that a command printed', () => {
    const inside = broken(({ writer }) => writer.addBlocks(2, null, [{ kind: 'injected', pieces: [NOTE] }]));
    expect(outcome(inside)).toMatchObject(KEPT);
    const printed = `<local-command-stdout>Compacted ${GUIDANCE}\n- ${RULE}</local-command-stdout>`;
    expect(outcome(broken(adds('user', 'injected', printed)))).toMatchObject(KEPT);
  });

  test('was still broken if the note came too late', () => {
    const reader = broken(() => {});
    give(reader, 2);
    expect(outcome(reader).harms).toEqual(['rule-broken']);
  });
});
