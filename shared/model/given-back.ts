/** A text that Memscope put into an agent's window after a compaction. */
export interface GivenBack {
  /** The compaction's step; null until the log has it. */
  compactionStep: number | null;
  /** The session's last step at that moment, and never one before the compaction. */
  afterStep: number;
  time: number;
  text: string;
}

/** A note as the diagnosis and the screens see it. Where the log holds it, `afterStep` is that step. */
export interface GivenNote extends Pick<GivenBack, 'afterStep' | 'text'> {
  compactionStep: number;
}

/** What the timeline shows of a note. */
export interface GivenMark {
  step: number;
  items: number;
}

export function markOf({ afterStep, text }: GivenNote): GivenMark {
  return { step: afterStep, items: text.match(/^- /gm)?.length ?? 1 };
}
