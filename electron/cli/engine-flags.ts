import type { SettingsChange } from '../../shared/model/compaction-settings';

/** What `compact`, `run` and `proxy` let a person set of the engine. */
export type EngineFlags = Pick<SettingsChange, 'strategy' | 'summarizer'> & { budget?: number };

/** Only what was given, so that the rest keeps its default. */
export function settingsOf({ budget, strategy, summarizer }: EngineFlags): SettingsChange {
  return {
    ...(budget && { budgetTokens: budget }),
    ...(strategy && { strategy }),
    ...(summarizer && { summarizer }),
  };
}
