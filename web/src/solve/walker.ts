import type { Engine } from "../engine/engine";

/** The reader's place in a strategy: the outcomes that lead there. */
export interface Walker {
  engine: Engine;
  path: string[];
  /** `rounds` are those that give the outcomes. A fixed plan need not name them. */
  goTo: (path: string[], rounds?: string[]) => void;
}

export function startsWith(path: string[], start: string[]): boolean {
  return start.every((outcome, level) => path[level] === outcome);
}
