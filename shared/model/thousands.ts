/** 1234567 as "1,234,567". The first `toLocaleString` of a process takes as long as opening the store. */
export function withThousands(value: number): string {
  if (!Number.isSafeInteger(value)) return value.toLocaleString('en-US');
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}
