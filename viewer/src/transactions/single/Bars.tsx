/** What is drawn against the waterfall's time. */

import type { Step } from "../../api/transactions";
import { cyclesPerNs, formatDuration } from "../../format";
import { lengthOf, shifted, type TimeSpan } from "../../state/span";
import { ticksFor } from "../../timeline/ticks";
import { categoryColor } from "../parts";
import type { Piece } from "./rows";

export function percentAt(view: TimeSpan, ns: number): number {
  return (100 * (ns - view.fromNs)) / lengthOf(view);
}

/** A merged piece is as strong as it is full, down to this. */
const FAINTEST = 0.25;
/** The room that a piece needs for its category, and for its length too. */
const NAME_PX = 62;
const NAME_AND_LENGTH_PX = 112;

function pieceLabel({ from, to, category, durationNs, isUnexplained }: Piece, axisPx: number) {
  const widthPx = (to - from) * axisPx;
  if (isUnexplained || widthPx < NAME_PX) return null;
  if (widthPx < NAME_AND_LENGTH_PX) return category;
  return `${category} ${formatDuration(durationNs)}`;
}

export function PathPieces({ pieces, axisPx }: { pieces: Piece[]; axisPx: number }) {
  return pieces.map(({ from, to, filled, category, isUnexplained }, index) => (
    <i
      key={index}
      class="path-piece"
      title={isUnexplained ? `${category}; data is missing` : category}
      data-unexplained={isUnexplained}
      style={{
        left: `${100 * from}%`,
        width: `${100 * (to - from)}%`,
        opacity: Math.max(filled / (to - from), FAINTEST),
        backgroundColor: categoryColor(category),
      }}
    >
      {pieceLabel(pieces[index], axisPx)}
    </i>
  ));
}

/** From the step's start to its end; a diamond if it is an instant. */
export function StepBar({ step, view }: { step: Step; view: TimeSpan }) {
  const from = percentAt(view, step.start_ns);
  const to = percentAt(view, step.start_ns + step.duration_ns);
  if (to < 0 || from > 100) return null;
  const left = Math.max(from, 0);
  return (
    <i
      class={step.duration_ns === 0 && step.finished ? "step-instant" : "step-bar"}
      data-kind={step.kind}
      data-unfinished={!step.finished}
      style={{ left: `${left}%`, width: `${Math.min(to, 100) - left}%` }}
    />
  );
}

/** Against the timeline, whose labels are longer. */
const TICK_DENSITY = 1.5;
/** A tick nearer to the edge would lose the end of its label. */
const LABEL_PX = 48;

/** Round times since the transaction's start. */
export function Ticks(props: { view: TimeSpan; startNs: number; widthPx: number }) {
  const view = shifted(props.view, -props.startNs);
  const lastPercent = 100 * (1 - LABEL_PX / props.widthPx);
  const ticks = ticksFor(view, TICK_DENSITY * props.widthPx, cyclesPerNs());
  return ticks
    .filter(({ timeNs }) => percentAt(view, timeNs) <= lastPercent)
    .map(({ timeNs, label, isOffset }) => (
      <span key={timeNs} class="waterfall-tick" style={{ left: `${percentAt(view, timeNs)}%` }}>
        {isOffset && view.fromNs > 0 ? label : timeNs === 0 ? "0" : formatDuration(timeNs)}
      </span>
    ));
}
