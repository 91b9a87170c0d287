/**
 * A change in the form, applied to the puzzle file. One field may push another's value out of the
 * file: `ties` means nothing while "Pans" is empty, and a number for `off` replaces its word. Such
 * a value is remembered, and is put back as soon as there is a place for it again. So what a field
 * holds half-way through typing has no lasting effect.
 */

import { withoutBorrowedSummary } from "./examples";
import { read, valueAt, withValue, type Path, type Table } from "./file";
import { orphansOf, sortsOf } from "./layout";

export type Change = readonly [Path, unknown];

/** A value that an edit of another field has pushed out of the file. */
export interface Removed {
  path: Path;
  value: unknown;
}

export interface Edited {
  toml: string;
  /** Latest first. */
  removed: Removed[];
  /** Whether more was removed than the field that was cleared. */
  isLossy: boolean;
}

export function edited(before: string, earlier: Removed[], changes: Change[]): Edited {
  const original = tableOf(before);
  let [toml, removed] = [before, earlier];

  for (const [path, wanted] of changes) {
    const old = valueAt(original, path);
    const isOff = path.at(-1) === "off";
    const value = isOff && wanted === undefined ? wordFor(old, path, removed) : wanted;
    if (JSON.stringify(old) === JSON.stringify(value)) continue;
    if (isOff && isWord(old) !== isWord(value)) {
      removed = removed.filter((it) => !(isWord(it.value) && it.path.join() === path.join()));
      if (isWord(old)) removed = [{ path, value: old ?? "either" }, ...removed];
    }
    toml = withValue(toml, path, value);
  }
  if (toml === before) return { toml, removed: earlier, isLossy: false };

  const changed = tableOf(toml);
  const dropsSort = sortsOf(changed).length < sortsOf(original).length && !changed.shuffled;
  if (dropsSort) {
    removed = removed.filter(({ path }) => path[1] !== sortsOf(changed).length);
  }
  const orphans = orphansOf(changed).map((path) => ({ path, value: valueAt(changed, path) }));
  toml = orphans.reduce((text, { path }) => withValue(text, path, undefined), toml);

  const waiting = [...orphans];
  for (const item of removed) {
    const restored = withRestored(toml, item);
    if (restored === undefined) waiting.push(item);
    else toml = restored;
  }
  const isLossy = dropsSort || orphans.length > 0;
  return { toml: withoutBorrowedSummary(toml), removed: waiting, isLossy };
}

function tableOf(toml: string): Table {
  return read(toml) ?? {};
}

/** Whether a value of `off` is one that the menu shows. A missing one means `either`. */
function isWord(off: unknown): boolean {
  return off === undefined || typeof off === "string";
}

/** What `off` is once "Off by" is empty: the word that it had, or else the sign of its numbers. */
function wordFor(off: unknown, path: Path, removed: Removed[]): unknown {
  if (isWord(off)) return off;
  const former = removed.find((it) => isWord(it.value) && it.path.join() === path.join());
  if (former) return former.value;
  const signs = new Set([off].flat().map((number) => Math.sign(Number(number))));
  return signs.has(-1) === signs.has(1) ? "either" : signs.has(-1) ? "light" : "heavy";
}

/** The file with a value put back, if its key is free and has a meaning again. */
function withRestored(toml: string, { path, value }: Removed): string | undefined {
  if (valueAt(tableOf(toml), path) !== undefined) return undefined;
  const restored = withValue(toml, path, value);
  const file = read(restored);
  return file && orphansOf(file).length === 0 ? restored : undefined;
}
