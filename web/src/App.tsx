import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Assist } from "./assist/Assist";
import { Check } from "./check/Check";
import { Notice, Problem } from "./parts/Notice";
import { Words } from "./parts/Words";
import { Play } from "./play/Play";
import { Setup } from "./puzzle/Setup";
import { inFormWords, withLabels } from "./puzzle/blame";
import { read } from "./puzzle/file";
import { shownSlips } from "./puzzle/layout";
import { usePuzzle, type Puzzle } from "./puzzle/usePuzzle";
import { Solve } from "./solve/Solve";
import { useDesk } from "./state/desk";
import { toLink } from "./state/link";
import { TABS, type Sheet, type Tab, type Work } from "./state/sheet";
import { isAllStored } from "./state/shelf";

const PANELS = { Solve, Play, Assist, Check };

const NOT_STORED =
  "Your work is not being saved\nThis browser's storage is full or turned off, so a reload may lose some of it. Copy the link, and keep a long strategy in a file.";

export function App() {
  const desk = useDesk();
  const { tab, sheet } = desk;
  const { puzzle, failure, retry } = usePuzzle(sheet.toml, desk.isEditing);
  const hasSlip = useMemo(
    () => Object.keys(shownSlips(read(sheet.toml), sheet.form.slips)).length > 0,
    [sheet.toml, sheet.form],
  );
  const refusal = failure?.fault ? undefined : failure;
  return (
    <>
      <header class="masthead">
        <img src="icon.svg" alt="" width={34} height={34} />
        <h1>oddcoin</h1>
        <p>Weighing puzzles: solved, played and checked</p>
        <Share tab={tab} sheet={sheet} />
      </header>
      <Setup desk={desk} refusal={refusal} hasSlip={hasSlip} />
      <main>
        {!isAllStored() && <Notice tone="bad" role="alert" text={NOT_STORED} />}
        {failure?.fault ? (
          <Problem failure={failure} onRetry={retry} />
        ) : hasSlip ? (
          <Notice
            tone="open"
            text={"The puzzle is not complete\nMend the field that is marked in the form."}
          />
        ) : (
          refusal && (
            <Notice
              tone="bad"
              text={`This puzzle cannot be read\n${inFormWords(refusal, sheet.toml)}`}
            />
          )
        )}
        {!puzzle && !failure && <p class="aside loading">Loading the solver.</p>}
        {puzzle && (
          <div hidden={hasSlip}>
            <Statement puzzle={puzzle} />
            <Tabs current={tab} onChange={(tab) => desk.show(tab)} />
            <Panels key={puzzle.toml} puzzle={puzzle} current={tab} work={desk.work} />
          </div>
        )}
      </main>
      <footer class="aside">
        All is worked out in this browser. <a href="licences.txt">Licences</a>
      </footer>
    </>
  );
}

function Statement({ puzzle }: { puzzle: Puzzle }) {
  return (
    <>
      <h2 class="statement">
        <Words text={puzzle.statement} />
      </h2>
      {puzzle.take > 1 && (
        <p class="aside">
          <Words text="`3*7`, drawn as 3×7, means three coins from bag 7." />
        </p>
      )}
      {puzzle.remarks.map((remark) => (
        <Notice
          key={remark}
          tone="open"
          text={`Is this what you mean?\n${withLabels(remark, puzzle.toml)}`}
        />
      ))}
    </>
  );
}

function Tabs({ current, onChange }: { current: Tab; onChange: (tab: Tab) => void }) {
  return (
    <nav class="tabs" aria-label="What to do">
      {TABS.map((tab) => (
        <button key={tab} aria-current={tab === current} onClick={() => onChange(tab)}>
          {tab}
        </button>
      ))}
    </nav>
  );
}

/** Until the library has read a new puzzle, the last one stays in view with its work, at rest. */
function Panels({ puzzle, current, work }: { puzzle: Puzzle; current: Tab; work: Work }) {
  const isCurrent = work.sheet.toml === puzzle.toml;
  const shown = useRef<Work | undefined>(undefined);
  if (isCurrent) shown.current = work;
  return (
    <div class="panels" inert={!isCurrent}>
      {TABS.map((tab) => {
        const Content = PANELS[tab];
        return (
          <Panel key={tab} tab={tab} current={current}>
            {shown.current && <Content puzzle={puzzle} work={shown.current} />}
          </Panel>
        );
      })}
    </div>
  );
}

/** Starts when it is first shown, and keeps its state while another tab is in front. */
function Panel(props: { tab: Tab; current: Tab; children: ComponentChildren }) {
  const wasShown = useRef(false);
  wasShown.current ||= props.tab === props.current;
  return (
    <section class="panel" aria-label={props.tab} hidden={props.tab !== props.current}>
      {wasShown.current && props.children}
    </section>
  );
}

function Share({ tab, sheet }: { tab: Tab; sheet: Sheet }) {
  const [told, setTold] = useState<{ tab: Tab; sheet: Sheet; words: string }>();
  // Without HTTPS there is no clipboard, and the address bar has to do.
  if (!isSecureContext) return null;
  const copy = () => {
    const { href, isWhole } = toLink(tab, sheet);
    const tell = (words: string) => () => setTold({ tab, sheet, words });
    navigator.clipboard
      .writeText(href)
      .then(tell(isWhole ? "✓ Copied" : "Too long: copied the puzzle alone"))
      .catch(tell("Not copied: use the address bar"));
  };
  const isTold = told?.tab === tab && told.sheet === sheet;
  return <button onClick={copy}>{isTold ? told.words : "Copy link"}</button>;
}
