/** Returns, for each new item, the index of the old item that it equals or was edited from. The indexes increase. */
export function alignItems(before: readonly unknown[], after: readonly unknown[]): (number | undefined)[] {
  const oldKeys = before.map((item) => JSON.stringify(item));
  const newKeys = after.map((item) => JSON.stringify(item));
  const mapLastIndexes = (keys: string[]) => new Map(keys.map((key, index) => [key, index]));
  const lastOld = mapLastIndexes(oldKeys);
  const lastNew = mapLastIndexes(newKeys);
  let next = 0;

  return newKeys.map((key, index) => {
    if ((lastOld.get(key) ?? -1) >= next) {
      next = oldKeys.indexOf(key, next);
      return next++;
    }
    const candidate = oldKeys[next];
    const isMatchedFurtherOn = candidate === undefined || (lastNew.get(candidate) ?? -1) > index;
    return isMatchedFurtherOn ? undefined : next++;
  });
}
