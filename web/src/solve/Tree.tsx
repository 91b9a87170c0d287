/** A strategy as a tree that folds. Only what is unfolded is fetched, so it may be of any size. */

import { useEffect, useState } from "preact/hooks";
import type { Branch } from "../../generated/oddcoin";
import { useAnswer } from "../engine/hooks";
import { Problem } from "../parts/Notice";
import { Result } from "../parts/Result";
import { Words } from "../parts/Words";
import { useRows } from "./useRows";
import { startsWith, type Walker } from "./walker";

/** A level starts unfolded if it has no more rows than this, and is no deeper. */
const OPEN_ROWS = 9;
const OPEN_LEVELS = 5;

interface Place {
  walker: Walker;
  /** The way here. */
  path: string[];
  /** The rounds on that way. */
  rounds: string[];
  /** About how many rows its level has. */
  rows: number;
}

export function Tree({ start, walker }: { start: Branch; walker: Walker }) {
  return (
    <ul class="tree" aria-label="Strategy">
      <Row branch={start} walker={walker} path={[]} rounds={[]} rows={1} />
    </ul>
  );
}

function Row({ branch, ...place }: Place & { branch: Branch }) {
  const { walker, path, rounds, rows } = place;
  const [isOpen, setOpen] = useState(rows <= OPEN_ROWS && path.length < OPEN_LEVELS);
  const isTaken = startsWith(walker.path, path);
  useEffect(() => setOpen((wasOpen) => wasOpen || isTaken), [isTaken, walker.path]);
  return (
    <li class={isTaken ? "taken" : undefined}>
      {branch.round && (
        <button
          class="fold"
          aria-label={`What follows ${branch.text}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
      )}
      <button
        class="step"
        aria-current={isTaken && path.length === walker.path.length}
        onClick={() => walker.goTo(path, rounds)}
      >
        {path.length > 0 && <Result readings={branch.readings} />}{" "}
        <span class={branch.round ? "weigh" : "verdict"}>
          <Words text={branch.text} />
        </span>
      </button>
      {branch.round && branch.known && (
        <p class="known" title={branch.known}>
          <Words text={branch.known.replace(/(?<!:)\n +/g, "; ")} />
        </p>
      )}
      {branch.round && isOpen && <Rows {...place} rounds={[...rounds, branch.round.text]} />}
    </li>
  );
}

function Rows({ walker, path, rounds, rows }: Place) {
  const [count, more] = useRows();
  const { last, failure } = useAnswer(walker.engine, (library) => library.fork(path, count), [
    count,
  ]);
  return (
    <>
      <ul>
        {last?.branches.map((branch) => (
          <Row
            key={branch.outcome}
            branch={branch}
            walker={walker}
            path={[...path, branch.outcome]}
            rounds={rounds}
            rows={rows * last.total}
          />
        ))}
      </ul>
      {more(last?.total)}
      <Problem failure={failure} />
    </>
  );
}
