/** The index of the last item whose rising key is at most `value`; 0 if none is. */
export function lastAtOrBelow<Item>(
  items: readonly Item[],
  value: number,
  key: (item: Item) => number,
): number {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (key(items[middle] as Item) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
