import type { CompactionSettings, Limits } from '../../shared/model/compaction-settings';
import { formatTokens } from '../analysis/format-tokens';

export interface HelperModel {
  role: 'summary' | 'flush';
  /** Null for no limit. A throw means that the model cannot be resolved. */
  contextTokens(): number | null;
}

/** Headroom can exceed a small model's whole context; it then gets its input in parts. */
const LOWEST_TRIGGER_TOKENS = 1000;

export function limitsOf(settings: CompactionSettings, model: string | null, helpers: HelperModel[]): Limits {
  const { modelBudgets } = settings;
  const modelBudget = model !== null && Object.hasOwn(modelBudgets, model) ? modelBudgets[model] : undefined;
  const budgetTokens = modelBudget ?? settings.budgetTokens;
  const configured = Math.round(budgetTokens * settings.thresholdRatio);
  const headroom = settings.headroomTokens + settings.toolSchemaTokens;

  let triggerTokens = configured;
  let lowered: Limits['lowered'] = null;
  for (const helper of helpers) {
    const context = resolvedContext(helper);
    const feasible = Math.max((context ?? Number.POSITIVE_INFINITY) - headroom, LOWEST_TRIGGER_TOKENS);
    if (context === null || feasible >= triggerTokens) continue;
    triggerTokens = feasible;
    lowered = {
      fromTokens: configured,
      message: `The trigger was lowered from ${formatTokens(configured)} to ${formatTokens(feasible)} tokens: the ${helper.role} model reads ${formatTokens(context)}, of which ${formatTokens(headroom)} is headroom.`,
    };
  }
  const targetTokens = Math.floor(
    Math.min(budgetTokens * settings.targetRatio, triggerTokens * settings.maxTargetShareOfTrigger),
  );
  return { budgetTokens, triggerTokens, targetTokens, lowered };
}

function resolvedContext(helper: HelperModel): number | null {
  try {
    return helper.contextTokens();
  } catch {
    return null;
  }
}
