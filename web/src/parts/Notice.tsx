/** Messages. Each tone has a sign of its own beside its colour. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Refusal } from "../../generated/oddcoin";
import type { Failure } from "../engine/engine";
import { Button } from "./Button";
import { Words } from "./Words";

const SIGNS = { good: "✓", bad: "✕", open: "?" };

const FAULTS = {
  load: "The solver could not be loaded\nCheck the connection, and try again.",
  crash:
    "The solver broke off\nIt may need more memory than a browser gives; the command line has more. Your work is kept.",
};

export type Tone = keyof typeof SIGNS;

interface Props {
  tone: Tone;
  /** The first line is the heading. */
  text: string;
  role?: "status" | "alert";
  children?: ComponentChildren;
}

export function Notice({ tone, text, role = "status", children }: Props) {
  const [heading = "", ...rest] = text.split("\n");
  return (
    <div class={`notice ${tone}`} role={role}>
      <span aria-hidden>{SIGNS[tone]}</span>
      <div>
        <strong>
          <Words text={heading} />
        </strong>
        {rest.length > 0 && (
          <p>
            <Words text={rest.join("\n")} />
          </p>
        )}
        {children}
      </div>
    </div>
  );
}

/** A failed job. The `lead` is for a refusal: a fault of the page's is never laid on the input. */
export function Problem(props: { lead?: string; failure?: Failure; onRetry?: () => void }) {
  const { lead = "Not done", failure, onRetry } = props;
  if (!failure) return null;
  if (!failure.fault)
    return <Notice tone="bad" role="alert" text={`${lead}\n${located(failure)}`} />;
  return (
    <Notice tone="bad" role="alert" text={`${FAULTS[failure.fault]} (${failure.message})`}>
      {onRetry && <button onClick={onRetry}>Try again</button>}
    </Notice>
  );
}

/** A refusal of a text whose lines the user can see. */
export function located({ message, place }: Refusal): string {
  return place ? `line ${place.line}, column ${place.column}: ${message}` : message;
}

/** A message that stands beside the control that it is about. */
export function Fault({ id, text }: { id?: string; text?: string }) {
  return text ? (
    <p id={id} class="fault" role="alert">
      <Words text={text} />
    </p>
  ) : null;
}

/** A job under way, with the seconds that it has taken. */
export function Busy({ children, onStop }: { children: ComponentChildren; onStop?: () => void }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((before) => before + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <div class="busy">
      <progress aria-label="Working" />
      <span role="status">{children}</span>
      <span class="aside">{seconds} s</span>
      {onStop && (
        <Button isSingle onPress={onStop}>
          Stop
        </Button>
      )}
    </div>
  );
}
