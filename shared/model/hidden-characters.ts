/**
 * Characters that draw nothing or reorder their neighbours: controls (but not tab or a line's end),
 * bidirectional marks, zero-width spaces and tag characters. Joiners stay, as scripts and emoji need them.
 */
export const HIDDEN =
  /((?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u2060-\u2064\ufeff\u{e0000}-\u{e007f}])/gu;
