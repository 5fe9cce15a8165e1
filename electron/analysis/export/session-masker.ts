import { LRUCache } from 'lru-cache';
import type { Step } from '../../../shared/model/step';
import { Masker } from '../../support/secrets';
import type { SessionView } from '../session-view';

interface Learned {
  masker: Masker;
  steps: number;
}

/** A live session is asked about at each compaction, and only its new steps are read then. */
const recent = new WeakMap<object, LRUCache<string, Learned>>();

/** Knows the secrets of the whole session, so that a part of it can be passed on without their repeats. */
export function sessionMasker(reader: SessionView): Masker {
  const cache = recent.get(reader.store) ?? new LRUCache<string, Learned>({ max: 16 });
  recent.set(reader.store, cache);
  const { id, startedAt, steps } = reader.session;
  const key = `${id} ${startedAt}`;
  const known = cache.get(key);
  const masker = known?.masker ?? new Masker();
  if (!known) for (const ancestor of ancestorsOf(reader)) learnSteps(masker, ancestor.steps());
  if (steps > (known?.steps ?? 0)) learnSteps(masker, reader.steps(known?.steps ?? 0));
  cache.set(key, { masker, steps });
  return masker;
}

/** A fork or a continuation repeats secrets that only the session before it names. */
export function ancestorsOf(reader: SessionView): SessionView[] {
  const found = new Map([[reader.session.id, reader]]);
  for (let parent = reader.parent(); parent && !found.has(parent.session.id); parent = parent.parent())
    found.set(parent.session.id, parent);
  return [...found.values()].slice(1);
}

export function learnSteps(masker: Masker, steps: Iterable<Step>): void {
  for (const { blocks } of steps) for (const { text } of blocks) masker.skim(text);
}

export function maskedStep(masker: Masker, step: Step): Step {
  return { ...step, blocks: step.blocks.map((block) => ({ ...block, text: masker.mask(block.text) })) };
}
