/** Help at a real scale: the page says what to weigh, and the user says what it showed. */

import type { Logged } from "../../generated/oddcoin";
import { Button } from "../parts/Button";
import { Outcomes } from "../parts/Outcomes";
import { Weighed } from "../parts/Scale";
import type { Puzzle } from "../puzzle/usePuzzle";
import { Seated, Waiting } from "../sitting/Seated";
import { Weighing } from "../sitting/Weighing";
import { useSitting } from "../sitting/useSitting";
import { SILENCE, type Work } from "../state/sheet";
import { Correction } from "./Correction";

export function Assist({ puzzle, work }: { puzzle: Puzzle; work: Work }) {
  return <Run key={work.ids.assist} puzzle={puzzle} work={work} />;
}

function Run({ puzzle, work }: { puzzle: Puzzle; work: Work }) {
  const sitting = useSitting(puzzle, { kind: "real" }, work, "assist");
  const { board } = sitting;
  if (!board) return <Waiting sitting={sitting} lead="No help" />;
  const { weighing, result } = puzzle.guide;
  const round = board.hint?.round;
  const buttons = (
    <Button isOff={board.record.length === 0} onPress={() => work.turn({ assist: SILENCE })}>
      Start over
    </Button>
  );
  const ask = (scales: number[], onResult: (result: string) => void) => (
    <Outcomes
      puzzle={puzzle}
      scales={scales}
      step={board.log.map(({ round }) => round.text).join("\n")}
      isBusy={sitting.isBusy}
      fault={sitting.refusalOf("table")}
      onResult={onResult}
    />
  );
  const controls = (entry: Logged, position: number) => (
    <Correction {...{ puzzle, sitting, entry, position }} />
  );
  return (
    <Seated
      {...{ puzzle, board, sitting, buttons, controls }}
      models={[`${weighing}: ${result}`, result]}
    >
      {board.coins.length > 0 ? (
        <Weighing puzzle={puzzle} board={board} sitting={sitting}>
          {({ scales, weigh, clear }) => (
            <>
              {ask(scales, weigh)}
              <div class="links">
                Move the coins to weigh others. <Button onPress={clear}>Clear</Button>
              </div>
            </>
          )}
        </Weighing>
      ) : (
        round && (
          <>
            <Weighed puzzle={puzzle} round={round} />
            {ask(
              round.weighings.map(({ scale }) => scale),
              (say) => sitting.play({ say }, "table"),
            )}
          </>
        )
      )}
    </Seated>
  );
}
