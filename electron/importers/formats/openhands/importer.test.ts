import { describe, expect, test } from 'vitest';
import { importPath, tempFile, tempFolder } from '../../../testing/stores';
import { countsOf } from '../../testing/fixture';
import { legacyEvents, sdkEvents } from './testing/fixtures';

describe('an OpenHands conversation folder', () => {
  const stateWith = (...tokens: number[]) =>
    JSON.stringify({
      id: 'conversation-1',
      agent: { llm: { model: 'model-a', max_input_tokens: 128_000, api_key: 'not-for-the-store' } },
      stats: {
        usage_to_metrics: {
          agent: {
            token_usages: tokens.map((prompt_tokens, index) => ({
              prompt_tokens,
              response_id: `r${index + 1}`,
            })),
          },
        },
      },
    });

  test('is followed as it grows, with usage from its state file, and a half-written event waits', async () => {
    const folder = tempFolder();
    const write = (index: number, text = JSON.stringify(sdkEvents[index])) =>
      tempFile(text, `events/event-0000${index}-e.json`, folder);
    tempFile(stateWith(700), 'base_state.json', folder);
    for (const index of [0, 1, 2]) write(index);
    write(3, '{"id":');
    const early = await importPath(folder);
    expect(countsOf(early)).toEqual([1, 1, 1, 0, 0, 700]);

    for (const index of [3, 4, 5, 6, 7]) write(index);
    await importPath(folder, early.store);
    tempFile(stateWith(700, 800), 'base_state.json', folder);
    const late = await importPath(folder, early.store);
    expect(countsOf(late)).toEqual([1, 2, 2, 2, 1, 800]);
    expect(late.session).toMatchObject({ id: 'conversation-1', limitTokens: 128_000 });
    expect(late.warnings).toEqual([]);
  });

  test('of the older kind is read in the order of its numbers, and a broken event is named', async () => {
    const folder = tempFolder();
    for (const event of legacyEvents) tempFile(JSON.stringify(event), `events/${event.id * 5}.json`, folder);
    const broken = tempFile('{', 'events/7.json', folder);
    const imported = await importPath(folder);
    expect(countsOf(imported)).toEqual([1, 2, 2, 2, 1, 800]);
    expect(imported.warnings).toMatchObject([{ file: broken }]);
  });
});
