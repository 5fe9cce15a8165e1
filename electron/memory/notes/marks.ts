import {
  changeTitle,
  flushSummary,
  MEMORY_EVENT_TYPES,
  type MemoryEvent,
  type MemoryMark,
} from '../../../shared/model/memory';
import { hasFailed } from '../../analysis/loss/failures';
import { noteHistoryOfSession, stepsNamingMemoryTool } from '../../store/memory/notes';
import type { SessionReader } from '../../store/session-reader';
import { asObject, asString, parseJson } from '../../support/json';
import { oneLine, textStart } from '../../support/text';
import { takesEvents } from './session-events';

/** Hermes and Anthropic's API call the tool `memory`, and Gemini CLI `save_memory`. */
const MEMORY_TOOLS = ['memory', 'save_memory'];
const CONTENT_FIELDS = ['content', 'fact', 'file_text', 'new_str', 'insert_text', 'old_text'];
const LOOKS = ['view', 'read'];
const MAX_CONTENT_CHARS = 2200;
/** How many steps after a call its result is looked for. */
const RESULT_REACH = 32;

/** Our writes, refusals and flushes, and the agent's own calls of a memory tool, in step order. */
export function memoryMarks(reader: SessionReader): MemoryMark[] {
  const { session, store } = reader;
  const events = takesEvents(session)
    ? reader.events<MemoryEvent>(MEMORY_EVENT_TYPES)
    : noteHistoryOfSession(store, session.id).map(({ change, step }) => ({ ...change, step: step ?? 0 }));
  const ours = events.map((event) => ({ step: Math.max(0, event.step), line: null, ...describe(event) }));
  // A live agent's calls reach our notes, and would otherwise be marked twice.
  const callsReachUs = ours.some((mark) => mark.author === 'agent');
  return [...ours, ...(callsReachUs ? [] : recordedCalls(reader))].sort((a, b) => a.step - b.step);
}

function describe(event: MemoryEvent): Omit<MemoryMark, 'step' | 'line'> {
  if (event.type === 'memory-flush') {
    const title = event.error === null ? `Flush: ${flushSummary(event)}` : 'The flush failed';
    const outcome = event.error === null ? 'flushed' : 'failed';
    return { outcome, author: event.method, title, content: null, reason: event.error };
  }
  const common = { author: event.author, title: changeTitle(event) };
  return event.type === 'memory-write'
    ? { ...common, outcome: 'written', content: event.content ?? event.previous, reason: null }
    : { ...common, outcome: 'refused', content: event.content, reason: event.message };
}

function* recordedCalls(reader: SessionReader): Generator<MemoryMark> {
  for (const number of stepsNamingMemoryTool(reader.store, reader.key)) {
    const { step, line, blocks } = reader.readStep(number);
    for (const { kind, tool = '', callId, text } of blocks) {
      if (kind !== 'tool-call' || !MEMORY_TOOLS.includes(tool)) continue;
      const input = asObject(parseJson(text));
      const action = asString(input.action) ?? asString(input.command) ?? '';
      if (LOOKS.includes(action)) continue;
      const content = CONTENT_FIELDS.map((field) => asString(input[field])).find(Boolean) ?? text;
      yield {
        step,
        line,
        author: 'recorded',
        title: oneLine(`${tool} ${action} ${asString(input.target) ?? asString(input.path) ?? ''}`, 80),
        content: textStart(content, MAX_CONTENT_CHARS),
        ...outcomeOf(reader, step, callId),
      };
    }
  }
}

function outcomeOf(
  reader: SessionReader,
  after: number,
  callId: string | undefined,
): Pick<MemoryMark, 'outcome' | 'reason'> {
  for (const step of reader.stepInfos(after, after + RESULT_REACH)) {
    const at = step.blocks.findIndex((block) => block.kind === 'tool-result' && block.callId === callId);
    if (at < 0) continue;
    const text = step.textOf(at);
    const answer = asObject(parseJson(text));
    const refused = answer.success === false || hasFailed({ text, isError: step.blocks[at]?.isError });
    if (!refused) return { outcome: 'written', reason: null };
    return { outcome: 'refused', reason: oneLine(asString(answer.error) ?? text, 400) };
  }
  return { outcome: 'unanswered', reason: null };
}
