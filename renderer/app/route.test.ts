import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatRoute, HOME, parseRoute } from './route';

test('a route survives its URL, whatever the session id and selection hold', () => {
  const text = fc.string({ unit: 'grapheme', minLength: 1 });
  const routes = fc.record({
    screen: fc.constantFrom('session', 'replay'),
    sessionId: fc.option(text),
    tab: fc.option(text),
    step: fc.option(fc.nat()),
    selection: fc.option(text),
    params: fc.record({ q: text }),
  });
  fc.assert(
    fc.property(routes, (route) => void expect(parseRoute(formatRoute(route))).toEqual(route)),
    { seed: 1 },
  );
});

test('a damaged URL still leads somewhere', () => {
  expect(parseRoute('')).toEqual(HOME);
  expect(parseRoute('#/session/%E0%A4?step=-3')).toMatchObject({ sessionId: '%E0%A4', step: null });
});
