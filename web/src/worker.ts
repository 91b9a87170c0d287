/** The library, off the page's thread. A worker holds at most one solution and one sitting. */

import { expose } from "comlink";
import { Sitting, Solved, asRead, check, describe, initSync } from "../generated/oddcoin";
import type { FileKind, Loads, Move, Question, Terms } from "../generated/oddcoin";

let solved: Solved;
let sitting: Sitting;

/**
 * The library skips over a strategy if verifying it would take too much of the time. With the clock
 * stopped it announces every one, so a run that repeats another ends on the very same strategy.
 */
function withClockStopped<T>(run: () => T): T {
  const now = performance.now.bind(performance);
  const start = now();
  performance.now = () => start;
  try {
    return run();
  } finally {
    performance.now = now;
  }
}

const library = {
  start(module: WebAssembly.Module) {
    initSync({ module });
  },
  describe,
  check,
  asRead,
  solve(toml: string, question: Question, report: (least: number, best?: number) => void) {
    const run = () => new Solved(toml, question, report);
    solved = question.until ? withClockStopped(run) : run();
    return solved.summary();
  },
  why: () => solved.why(),
  stop: (path: string[]) => solved.stop(path),
  fork: (path: string[], count: number) => solved.fork(path, count),
  lookup: (path: string[], count: number) => solved.lookup(path, count),
  read: (path: string[], result: string) => solved.read(path, result),
  file(kind: FileKind, report: (bytes: number) => void) {
    const pieces: BlobPart[] = [];
    let bytes = 0;
    solved.write(kind, (piece) => {
      pieces.push(piece);
      report((bytes += piece.length));
    });
    return new Blob(pieces);
  },
  sit(toml: string, terms: Terms, record: string[], placed?: Loads) {
    sitting = new Sitting(toml, terms, record);
    if (placed) sitting.place(placed);
    return sitting.board();
  },
  place(placed: Loads) {
    sitting.place(placed);
    return sitting.board();
  },
  play(move: Move, turn: string) {
    sitting.play(move, turn);
    return sitting.board();
  },
};

export type Library = typeof library;

expose(library);
