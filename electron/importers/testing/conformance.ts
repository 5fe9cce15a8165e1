import { windowItems } from '../../../shared/model/window';
import { SessionReader } from '../../store/session-reader';
import type { Store } from '../../store/store';
import { countsOf, type Fixture } from './fixture';

const modules = import.meta.glob<Fixture[]>('../formats/*/testing/fixtures.ts', {
  eager: true,
  import: 'fixtures',
});

export const FIXTURES = Object.entries(modules).flatMap(([path, fixtures]) =>
  fixtures.map((fixture) => ({ ...fixture, format: path.split('/')[2]! })),
);

/** All that was read from a log, apart from line numbers. */
export function snapshot({ store, sessionIds }: { store: Store; sessionIds: string[] }) {
  return sessionIds.map((id) => {
    const reader = new SessionReader(store, id);
    return {
      id,
      counts: countsOf(reader),
      compactions: reader.compactions().map(({ line: _, ...compaction }) => compaction),
      steps: Array.from(reader.steps(), ({ line: _, blocks, ...step }) => ({
        ...step,
        blocks: blocks.map(({ line: _line, ...block }) => block),
        window: reader.window(step.step),
      })),
    };
  });
}

/** A window names only steps and blocks that exist by then, and each of them once. */
export function malformedWindows(reader: SessionReader) {
  const steps = [...reader.steps()];
  return steps.flatMap(({ step: at }) => {
    const seen = new Set<string>();
    return [...windowItems(reader.window(at))].flatMap(({ step, block }) => {
      const name = block === undefined ? `${step}` : `${step}.${block}`;
      const exists = step >= 0 && step <= at && (block === undefined || steps[step]?.blocks[block]);
      const repeats = seen.has(name) || seen.has(`${step}`);
      seen.add(name);
      return exists && !repeats ? [] : [`${name} in the window after ${at}`];
    });
  });
}
