/** What outlasts a reload: the browser's storage for this tab, or memory alone where that fails. */

const inMemory = new Map<string, unknown>();
/** The keys whose latest values the storage has refused. */
const unstored = new Set<string>();

export function fetchKept<T>(key: string): T | undefined {
  try {
    if (!inMemory.has(key)) inMemory.set(key, JSON.parse(sessionStorage.getItem(key) ?? "null"));
  } catch {
    // Storage is turned off.
  }
  return (inMemory.get(key) ?? undefined) as T | undefined;
}

export function keep(key: string, value: unknown): void {
  inMemory.set(key, value);
  try {
    // An older value must not stay behind if there is no room for this one.
    sessionStorage.removeItem(key);
    sessionStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.add(key);
  }
}

/** Whether a reload would find all that has been kept. */
export function isAllStored(): boolean {
  return unstored.size === 0;
}
