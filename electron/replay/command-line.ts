import { DEFAULT_MIX, MIX_SORTS, type ReplaySpec } from '../../shared/model/replay';
import { DEFAULT_REPLAY_BUDGET } from '../../shared/model/replay-engine';
import { DEFAULT_TREE_SETTINGS, type TreeSettings } from '../../shared/model/tree';

function quoted(word: string): string {
  return /^[\w./:=,@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function flagOf(setting: string): string {
  return `--${setting.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

function sourceWords({ source, seed, chaos, policy }: ReplaySpec, path: string | null): (string | number)[] {
  if (source.type === 'session') {
    return [
      ...(path === null ? [] : [path]),
      '--session',
      source.id,
      ...(chaos || policy !== 'tree' ? ['--seed', seed] : []),
    ];
  }
  const shares = MIX_SORTS.filter((sort) => source.mix[sort] !== DEFAULT_MIX[sort]);
  const mix =
    shares.length > 0 ? ['--mix', shares.map((sort) => `${sort}=${source.mix[sort]}`).join(',')] : [];
  return ['--synthetic', '--messages', source.messages, '--seed', seed, ...mix];
}

/** The command that makes the same run. A session without a `path` is read from the store. */
export function commandFor(spec: ReplaySpec, path: string | null): string {
  const words = ['memscope', 'replay', ...sourceWords(spec, path)];
  if (spec.policy !== 'tree') words.push('--policy', spec.policy);
  if (spec.summarizer !== 'stub') words.push('--summarizer', spec.summarizer);
  for (const [name, value] of Object.entries(spec.tree)) {
    if (value === DEFAULT_TREE_SETTINGS[name as keyof TreeSettings]) continue;
    words.push(flagOf(name), value);
  }
  if (spec.engine.budget !== DEFAULT_REPLAY_BUDGET) words.push('--budget', spec.engine.budget);
  if (spec.engine.commitMode) words.push('--commit-mode', spec.engine.commitMode);
  if (spec.chaos) words.push('--chaos');
  if (spec.defect !== null) words.push('--break', spec.defect);
  return words.map((word) => quoted(String(word))).join(' ');
}
