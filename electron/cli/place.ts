/** "step 12 (line 31)" */
export function formatPlace(step: number, line: number | null | undefined): string {
  return `step ${step}${typeof line === 'number' ? ` (line ${line})` : ''}`;
}
