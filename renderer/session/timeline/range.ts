/** A stretch of the axis, in steps or in epoch milliseconds. */
export interface Range {
  from: number;
  to: number;
}

/** The same span, or as much as fits, moved inside `whole`. */
export function fitted({ from, to }: Range, whole: Range): Range {
  const span = Math.min(to - from, whole.to - whole.from);
  const start = Math.max(whole.from, Math.min(from, whole.to - span));
  return { from: start, to: start + span };
}

/** Scales the span by `factor`, and keeps still the point that lies `share` of the way across. */
export function zoomed({ from, to }: Range, factor: number, share: number, minSpan: number): Range {
  const span = Math.max(minSpan, (to - from) * factor);
  const start = from + (to - from - span) * share;
  return { from: start, to: start + span };
}

export function panned({ from, to }: Range, share: number): Range {
  const by = (to - from) * share;
  return { from: from + by, to: to + by };
}

/** More than `range` on both sides, on a power-of-two grid: small moves ask for the same again. */
export function buffered({ from, to }: Range): Range {
  const unit = 2 ** Math.ceil(Math.log2(Math.max(1, (to - from) / 2)));
  return { from: (Math.floor(from / unit) - 1) * unit, to: (Math.ceil(to / unit) + 1) * unit };
}
