import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Board } from "../../generated/oddcoin";
import { Scale } from "../parts/Scale";
import type { Puzzle } from "../puzzle/usePuzzle";
import { Table } from "./Table";
import { asLoads, ofRound, onScale, panZone, scalesOf } from "./placement";
import type { Sitting } from "./useSitting";

const PAN_NAMES: Partial<Record<number, string[]>> = { 1: ["Pan"], 2: ["Left pan", "Right pan"] };
/** As the style sheet lays them out. */
const SCALES_ABREAST = 3;

/** What lies on the scales, and what can be done with it. */
export interface Loaded {
  /** The scales that have coins on them. */
  scales: number[];
  /** Whether it is the last round still. */
  isPast: boolean;
  weigh: (result?: string) => void;
  clear: () => void;
}

interface Props {
  puzzle: Puzzle;
  board: Board;
  sitting: Sitting;
  /** Draws the controls below the table. */
  children: (loaded: Loaded) => ComponentChildren;
}

/** Scales to load. They show a hint's round or else the last one, until a coin is moved. */
export function Weighing({ puzzle, board, sitting, children }: Props) {
  const own = sitting.placed ?? (board.hint?.round && ofRound(board.hint.round));
  const past = own ? undefined : board.log.at(-1);
  const placement = past ? ofRound(past.round) : (own ?? []);
  const scales = Array.from({ length: puzzle.scales }, (_, scale) => scale);
  const pans =
    PAN_NAMES[puzzle.pans] ?? Array.from({ length: puzzle.pans }, (_, at) => `Pan ${at + 1}`);
  const readingOf = (scale: number) =>
    past?.readings[past.round.weighings.findIndex((weighing) => weighing.scale === scale)];

  const abreast = board.coins.length * Math.min(1, SCALES_ABREAST / puzzle.scales);

  // The choice of scale follows the coins. Where one scale is used at a time, they follow it too.
  const loaded = scalesOf(placement);
  const only = loaded.length === 1 ? loaded[0] : undefined;
  const [chosen, setChosen] = useState(0);
  useLayoutEffect(() => setChosen((chosen) => only ?? chosen), [only, board.log.length]);
  const choose = (scale: number) => {
    setChosen(scale);
    if (own && only !== undefined && !puzzle.together) sitting.place(onScale(own, scale));
  };
  const next = past && only !== undefined ? onScale(placement, chosen) : placement;

  const area = useRef<HTMLDivElement>(null);
  const weigh = (result?: string) => {
    const slip = area.current?.querySelector<HTMLElement>(".table :invalid");
    if (slip) return slip.focus();
    sitting.play({ weigh: { scales: asLoads(next, puzzle), result } }, "table");
  };

  return (
    <div ref={area} class="stack">
      <Table
        coins={board.coins}
        sides={[...pans.entries()]}
        scales={puzzle.scales}
        scale={chosen}
        onScale={choose}
        take={puzzle.take}
        placement={placement}
        isPast={past !== undefined}
        sweeps={sitting.sweeps}
        onChange={sitting.place}
      >
        {({ load, holder }) => (
          <div class="scales" style={{ "--abreast": abreast }}>
            {scales.map((scale) => (
              <Scale
                key={scale}
                puzzle={puzzle}
                scale={scale}
                reading={readingOf(scale)}
                load={(side) => load(panZone(scale, side))}
                pan={(side) => holder(panZone(scale, side))}
              />
            ))}
          </div>
        )}
      </Table>
      {children({
        scales: scalesOf(next),
        isPast: past !== undefined,
        weigh,
        clear: sitting.clear,
      })}
    </div>
  );
}
