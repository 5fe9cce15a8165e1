export function formatTokens(tokens: number): string {
  return Math.round(tokens).toLocaleString('en-US');
}
