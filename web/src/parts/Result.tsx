/** What the scales showed, as a tilted beam and in words. */

import type { ComponentChildren } from "preact";
import type { Logged, ReadingView } from "../../generated/oddcoin";
import { Words } from "./Words";

const BEAMS = { right: "M2 3L24 13", neither: "M2 8H24", left: "M2 13L24 3" };

export function inWords(readings: ReadingView[]): string {
  return readings.map(({ words }) => words).join("; ");
}

export function Result({ readings }: { readings: ReadingView[] }) {
  return (
    <span class="result">
      {readings.map(
        ({ sinks }, scale) =>
          sinks && (
            <svg key={scale} viewBox="0 0 26 16" aria-hidden>
              <path d={`${BEAMS[sinks]}M13 10l2.5 5h-5z`} />
            </svg>
          ),
      )}
      {inWords(readings)}
    </span>
  );
}

interface LogProps {
  entries: Logged[];
  losing?: number;
  /** Draws controls for an entry. */
  controls?: (entry: Logged, position: number) => ComponentChildren;
}

/** Rounds in the order in which they were made. */
export function Log({ entries, losing, controls }: LogProps) {
  return (
    <ol class="log" aria-label="Weighings so far">
      {entries.map(({ round, readings }, position) => (
        <li key={position}>
          <b>
            <Words text={round.text} />
          </b>{" "}
          <Result readings={readings} />
          {position === losing && <span class="tag">lost here</span>}
          {controls?.({ round, readings }, position)}
        </li>
      ))}
    </ol>
  );
}
