/** The library's refusal of a puzzle file, for someone who sees the form and not the file. */

import type { Refusal } from "../../generated/oddcoin";
import { read, valueAt, type Table } from "./file";
import { itemsOf, type Item } from "./layout";

/**
 * The field to mend: that of a key which the faulty one needs, or else its own. Of two for one key,
 * it is the one that shows the value.
 */
export function blamed({ key, missing }: Refusal, file?: Table): Item | undefined {
  const fieldsFor = (key?: string) => itemsOf(file).filter(({ path }) => path.join(".") === key);
  const needed = fieldsFor(missing);
  const candidates = needed.length > 0 ? needed : fieldsFor(key);
  const showsIt = (item: Item) =>
    item.kind === "typed" && item.notation.write(valueAt(file, item.path)) !== "";
  return candidates.find(showsIt) ?? candidates[0];
}

/** The library's text with the labels of fields in place of keys. `first` wins a shared key. */
export function withLabels(text: string, toml: string, first?: Item): string {
  // A key that has both a menu and a text field is spoken of for its numbers.
  const rank = ({ kind }: Item) => Number(kind === "choice");
  const items = [first ?? [], itemsOf(read(toml)).sort((a, b) => rank(a) - rank(b))].flat();
  return text.replace(
    /(?<!named |key )`(\w+)(?: = \[?([^`\]]*)\]?)?`/g,
    (quoted, key: string, value?: string) => {
      const item = items.find(({ path }) => path.at(-1) === key);
      if (!item) return quoted;
      return value && item.kind !== "flag" ? `\`${value}\` in “${item.label}”` : `“${item.label}”`;
    },
  );
}

/** A refusal as a sentence about the form. */
export function inFormWords(refusal: Refusal, toml: string): string {
  const text = withLabels(refusal.message, toml, blamed(refusal, read(toml)));
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
