import { changeTitle, flushSummary, type MemoryEvent, type MemoryMark } from '../../../shared/model/memory';
import { memoryEvents, recordedCalls } from '../../analysis/session-memory';
import type { SessionReader } from '../../store/session-reader';

/** Our writes, refusals and flushes, and the agent's own calls of a memory tool, in step order. */
export function memoryMarks(reader: SessionReader): MemoryMark[] {
  const ours = memoryEvents(reader).map((event) => ({
    step: Math.max(0, event.step),
    line: null,
    ...describe(event),
  }));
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
