/** Tests whether a text holds `phrase` as it stands, in any letter case. */
export function phraseTest(phrase: string): (text: string) => boolean {
  const pattern = new RegExp(phrase.toWellFormed().replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'iu');
  return (text) => pattern.test(text);
}
