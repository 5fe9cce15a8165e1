import { expect, onTestFinished, test } from 'vitest';
import { listSessions } from '../../../electron/store/sessions';
import { Store } from '../../../electron/store/store';
import { startPi } from '../programs/pi';
import { pi } from './drivers';
import { expectSameRequests, runBehindProxy, shopFor } from './same-requests';

test('pi sends the same requests through the proxy', async () => {
  await expectSameRequests(pi);
});

test('a fork is recorded as a session of its own, under its parent', async () => {
  const { box, url, store: folder } = await shopFor(pi);
  runBehindProxy(box, folder);
  const agent = startPi(box, url);
  await agent.say('What is in stock?');
  const parent = await agent.request('get_state');
  await agent.request('clone');
  await agent.say('This prompt is in a fork.');
  const fork = await agent.request('get_state');
  await agent.finish();

  const store = Store.open(folder);
  onTestFinished(() => store.close());
  expect(listSessions(store)).toMatchObject([
    { id: fork.sessionId, parentId: parent.sessionId, relation: 'fork' },
    { id: parent.sessionId, userPrompts: 1, assistantResponses: 1 },
  ]);
});
