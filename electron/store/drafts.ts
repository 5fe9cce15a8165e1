import type { CompactionFacts } from '../../shared/model/compaction';
import type { BlockTraits, Role } from '../../shared/model/content';
import type { EventData } from '../../shared/model/events';
import type { SessionDetails } from '../../shared/model/session';
import type { ModelCall, Step } from '../../shared/model/step';
import type { EpochReason, WindowEntry } from '../../shared/model/window';
import type { BlockDraft } from '../wire/blocks';
import type { ObservedGuards } from './guards/observed-guards';

/** A JSON value, and where its bytes lie in the stored copy of its log. */
export interface SourceRecord<Value = unknown> {
  value: Value;
  line: number;
  offset: number;
  length: number;
}

export interface MessageDraft {
  role: Role;
  /** Null for a message that comes from no file. */
  record: SourceRecord | null;
  time: number | null;
  blocks: BlockDraft[];
  /** False if the message never reached the model. */
  sent?: boolean;
  childId?: string;
}

/** The facts that most logs do not state, and that are null if left out. */
type Unstated = 'trigger' | 'recordedTokensBefore';

export interface CompactionDraft
  extends Omit<CompactionFacts, Unstated>,
    Partial<Pick<CompactionFacts, Unstated>> {
  record: SourceRecord | null;
  time: number | null;
  /** The summary (`unreadable` if encrypted), and anything else new that it puts in the window. */
  blocks: BlockDraft[];
  /** The whole window afterwards. The compaction's own step is the writer's `steps`. */
  window: WindowEntry[];
}

/** The system prompt and tools that an agent sends beside its messages. It is no step. */
export interface PreambleDraft {
  record: SourceRecord | null;
  /** From `systemPromptBlocks` and `toolBlocks`. */
  blocks: BlockDraft[];
  /**
   * For a log that tells only what changed: which blocks of the current preamble stay. A new block takes
   * the place of one with its name, or else follows them.
   */
  keeps?(block: BlockTraits): boolean;
}

/** How importers, the engine and the simulator all write a session. */
export interface SessionWriter {
  /** How many steps there are, and so the number of the next one. */
  readonly steps: number;
  /** Sets the details that are given. Without a title, the first prompt serves as one. */
  describe(details: { [Key in keyof SessionDetails]?: SessionDetails[Key] | undefined }): void;
  /** The log also calls this session `id`, and so may its children. */
  alias(id: string): void;
  /** Returns the new step. Tool calls and results are counted from its blocks. */
  addMessage(draft: MessageDraft): number;
  addCompaction(draft: CompactionDraft): number;
  /** For a log that tells the result twice: sets the window after the last step, which is a compaction. */
  amendCompaction(window: WindowEntry[]): void;
  /**
   * Replaces the preamble for the next call and all later ones, across compactions and rewinds.
   * Returns a number for `restorePreamble`.
   */
  setPreamble(draft: PreambleDraft): number;
  /** For a log that only names a preamble which it has told before. */
  restorePreamble(number: number): void;
  /** Adds to a message or compaction that is spread over several records. */
  addBlocks(step: number, record: SourceRecord | null, blocks: BlockDraft[]): void;
  /** Sets the usage of the call that produced `step`. A context of zero is unknown, and ignored. */
  recordCall(step: number, call: ModelCall): void;
  /** For a log that tells a step's nature only later: changes blocks of kind `from` to kind `to`. */
  relabel(step: number, from: BlockTraits['kind'], to: BlockTraits['kind']): void;
  /** For a log that tells only later how a block was sent. */
  replaceBlock(step: number, block: number, draft: BlockDraft): void;
  /** What counts as a prompt or a response differs by format, so each writer says so. */
  count(what: 'userPrompts' | 'assistantResponses' | 'toolCalls' | 'toolResults'): void;
  /** Everything so far was replayed from the parent session; its own part starts at `line`. */
  endInheritedPart(line: number | null): void;
  /** The next step follows `window`, and not the step before it. */
  continueFrom(window: WindowEntry[], reason: Exclude<EpochReason, 'compaction'>): void;
  /**
   * For a log that tells only later what `step` followed: another window, or with null the step before it.
   * No compaction may have been added since.
   */
  reviseDetour(
    step: number,
    detour: { window: WindowEntry[]; reason: Exclude<EpochReason, 'compaction'> } | null,
  ): void;
  addEvent<Data extends EventData>(data: Data, at: { time: number | null; line?: number | null }): void;
  /** For an agent that stores its guards as they now stand: what changed since the last look becomes events. */
  observeGuards(guards: ObservedGuards, at: { time: number | null; line?: number | null }): void;
  /** Sets the guards of a log that brings their events too. */
  restoreGuards(guards: ObservedGuards): void;
  /** The window after `step` (empty for -1), or else the one that the next step will follow. */
  window(step?: number): WindowEntry[];
  readStep(step: number): Step;
  /** Stores a number under one of the log's own ids. It survives a restart. */
  remember(key: string, value: number): void;
  recall(key: string): number | undefined;
}

/** Adds a message, and counts it as a response or a prompt if it is one. */
export function addCounted(writer: SessionWriter, draft: MessageDraft): number {
  if (draft.role === 'assistant') writer.count('assistantResponses');
  else if (draft.blocks.some((block) => block.kind === 'prompt')) writer.count('userPrompts');
  return writer.addMessage(draft);
}
