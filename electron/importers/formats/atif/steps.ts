import { addCounted, type SessionWriter, type SourceRecord } from '../../../store/drafts';
import { asCount, asObject, asString, isObject, type JsonObject, objectsIn } from '../../../support/json';
import { type BlockDraft, callBlock, contentParts, textBlocks } from '../../../wire/blocks';
import { asTime } from '../../fields';
import { asKept, asNew, heldBlocks, placeInCompaction } from '../../match-window';
import { isAnswers, isHandoff, lastMessage, questionBlocks } from './handoff';

export function resultsOf(step: JsonObject): JsonObject[] {
  return objectsIn(asObject(step.observation).results);
}

export function subagentsOf(result: JsonObject): JsonObject[] {
  return objectsIn(result.subagent_trajectory_ref);
}

export function idOf(trajectory: JsonObject): string | undefined {
  return asString(trajectory.trajectory_id) || asString(trajectory.session_id) || undefined;
}

export function isCompaction(step: JsonObject): boolean {
  const management = asObject(step.extra).context_management;
  if (step.source !== 'system') return false;
  if (isObject(management))
    return management.boundary ? management.boundary === 'replace' : management.type === 'compaction';
  // Terminus-2 marked a compaction in words before the format had a field for it.
  return isHandoff(step);
}

/** The trajectory that a reference names, or undefined. */
export type Lookup = (reference: JsonObject) => unknown;

/** Says whether it took the next step, which can hold the summary or what comes with it. */
export function addCompaction(
  writer: SessionWriter,
  record: SourceRecord,
  next: SourceRecord | undefined,
  lookUp: Lookup,
): boolean {
  const step = asObject(record.value);
  const observed = textBlocks(
    'summary',
    resultsOf(step).flatMap((result) => result.content ?? []),
  );
  const following = asObject(next?.value);
  const takesNext = observed.length === 0 && following.source === 'user';
  const added = observed.length > 0 ? observed : unobservedBlocks(step, takesNext ? following : {}, lookUp);
  const kept = heldBlocks(writer).filter(
    (held) => held.content.kind === 'system' || (held.step === 0 && isHandoff(step)),
  );
  writer.addCompaction({
    kind: 'summary',
    record,
    time: asTime(step.timestamp),
    ...placeInCompaction(writer, [...kept.map(asKept), ...added.map(asNew)]),
  });
  return takesNext;
}

function unobservedBlocks(step: JsonObject, userStep: JsonObject, lookUp: Lookup): BlockDraft[] {
  const references = isHandoff(step) ? resultsOf(step).flatMap(subagentsOf) : [];
  const subagent = (job: RegExp): unknown => {
    const reference = references.find((it) =>
      [it.trajectory_path, it.trajectory_id, it.session_id].some((name) => job.test(asString(name) ?? '')),
    );
    return reference && lookUp(reference);
  };
  const questions = questionBlocks(subagent(/-questions(?:\.json)?$/));
  if (questions.length === 0 && !isAnswers(userStep)) return textBlocks('summary', userStep.message);
  // A run that goes on in another file ends with the handoff.
  const answers = userStep.message ?? lastMessage(subagent(/-answers(?:\.json)?$/), 'agent');
  return [...questions, ...textBlocks('injected', answers)];
}

/** Copied context repeats an earlier trajectory: the model sees it, but it counts for nothing. */
export function addStep(writer: SessionWriter, record: SourceRecord, model: string | undefined): void {
  const step = asObject(record.value);
  const at = { record, time: asTime(step.timestamp) };
  const copied = step.is_copied_context === true;
  if (step.source === 'agent') addResponse(writer, record, model);
  else if (step.source === 'user') {
    const blocks = textBlocks(copied ? 'injected' : 'prompt', step.message);
    addCounted(writer, { ...at, role: 'user', blocks });
  } else {
    const isPrompt = writer.steps === 0 || writer.readStep(writer.steps - 1).blocks[0]?.kind === 'system';
    const blocks = textBlocks(isPrompt ? 'system' : 'injected', step.message);
    writer.addMessage({ ...at, role: 'system', blocks });
  }
  const calls = objectsIn(step.tool_calls);
  for (const result of resultsOf(step)) {
    const callId = asString(result.source_call_id) ?? asString(calls.at(-1)?.tool_call_id);
    const isResult = step.source === 'agent';
    const block: BlockDraft = isResult
      ? { kind: 'tool-result', callId, pieces: [] }
      : { kind: 'injected', pieces: [] };
    const blocks = [{ ...block, uncounted: copied, ...contentParts(result.content) }];
    const childId = idOf(subagentsOf(result)[0] ?? {});
    writer.addMessage({ ...at, role: isResult ? 'tool' : 'user', blocks, childId });
  }
}

function addResponse(writer: SessionWriter, record: SourceRecord, model: string | undefined): void {
  const step = asObject(record.value);
  const uncounted = step.is_copied_context === true;
  const calls = objectsIn(step.tool_calls).map((call) =>
    callBlock(call.function_name, call.tool_call_id, call.arguments, uncounted),
  );
  const blocks = [
    ...textBlocks('thinking', step.reasoning_content),
    ...textBlocks('reply', step.message),
    ...calls,
  ];
  const added = writer.addMessage({ role: 'assistant', record, time: asTime(step.timestamp), blocks });
  const modelCalls = uncounted ? 0 : (asCount(step.llm_call_count) ?? 1);
  if (modelCalls > 0) writer.count('assistantResponses');
  // The metrics of several calls are a sum, and no context's size.
  if (modelCalls !== 1) return;
  const metrics = asObject(step.metrics);
  writer.recordCall(added, {
    contextTokens: asCount(metrics.prompt_tokens) ?? 0,
    cachedTokens: asCount(metrics.cached_tokens),
    cacheWriteTokens: asCount(asObject(metrics.extra).cache_creation_input_tokens),
    outputTokens: asCount(metrics.completion_tokens),
    model: asString(step.model_name) ?? model ?? null,
  });
}
