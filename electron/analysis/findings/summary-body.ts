/** Sentences that agents put around a summary, whatever it says. */
const FRAMING = [
  /This session is being continued from a previous conversation[^\n]{0,200}?(?:below:|portion of the conversation\.|context\.(?! The))/,
  /(?:Please continue|Continue) the conversation from where[^\n]{0,600}/,
  /If you need specific details from before compaction[^\n]{0,600}/,
  /Recent messages are preserved verbatim\./,
  /Another language model started to solve this problem[^\n]{0,600}?own analysis:/,
  /The conversation history before this point was compacted into the following summary:/,
  /^\s{0,8}\[CONTEXT COMPACTION[^\]\n]{0,40}\] Earlier turns [^\n]{0,4000}:$/m,
  /^--- END OF CONTEXT SUMMARY[^\n]{0,200}/m,
  /^\[(?:CONTEXT (?:COMPACTION|SUMMARY)|Summary of)[^\]\n]{0,200}\]:?/i,
  /^\s{0,8}(?:Summary|Analysis):[ \t]{0,8}$/gm,
  /<\/?(?:summary|analysis)>/g,
];

/** What the summarizer itself wrote. */
export function summaryBody(text: string): string {
  return FRAMING.reduce((body, framing) => body.replace(framing, ''), text).trim();
}
