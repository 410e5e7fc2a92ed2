/** The rows of a waterfall and what is drawn in them, apart from how. */

import type { Category, Segment, Step, Transaction } from "../../api/transactions";
import { lengthOf, type TimeSpan } from "../../state/span";

/** For each step in tree order, the index after its last descendant. */
export function subtreeEnds(steps: readonly Pick<Step, "depth">[]): number[] {
  const ends = steps.map(() => steps.length);
  const open: number[] = [];
  steps.forEach(({ depth }, index) => {
    while (open.length > 0 && steps[open[open.length - 1]].depth >= depth) {
      ends[open.pop() as number] = index;
    }
    open.push(index);
  });
  return ends;
}

/** The indices of the steps that are listed: those that are kept, and in no folded step. */
export function listedSteps(
  ends: readonly number[],
  isFolded: (index: number) => boolean,
  isKept: (index: number) => boolean,
): number[] {
  const listed: number[] = [];
  for (let index = 0; index < ends.length; ) {
    const kept = isKept(index);
    if (kept) listed.push(index);
    index = kept && isFolded(index) ? ends[index] : index + 1;
  }
  return listed;
}

export function spanOf({ start_ns, duration_ns }: Pick<Step, "start_ns" | "duration_ns">) {
  return { fromNs: start_ns, toNs: start_ns + duration_ns };
}

/** The least span that holds all the others. It is never empty. */
export function hull(spans: readonly TimeSpan[]): TimeSpan {
  const fromNs = spans.reduce((least, span) => Math.min(least, span.fromNs), Infinity);
  return { fromNs, toNs: spans.reduce((most, span) => Math.max(most, span.toNs), fromNs + 1) };
}

export type Fit = "all" | "delay" | "step";

/** The stretch that the waterfall shows. A step is shown with its share of the path. */
export function fittedSpan(transaction: Transaction, fit: Fit, chosen: number): TimeSpan {
  const { steps, segments, start_ns, delay_ns } = transaction;
  const delay = spanOf({ start_ns, duration_ns: delay_ns ?? 0 });
  if (fit === "delay" && delay_ns) return delay;
  if (fit === "step") {
    const own = hull(
      [steps[chosen], ...segments.filter(({ step }) => step === chosen)].map(spanOf),
    );
    if (lengthOf(own) > 1) return own;
  }
  return hull([delay, ...steps.map(spanOf)]);
}

/** A stretch of the critical path as it is drawn, in shares of the view. */
export interface Piece {
  from: number;
  to: number;
  category: Category;
  /** Of its segment, which the view may cut. */
  durationNs: number;
  isUnexplained: boolean;
  /** How much of the view its segments fill: less than `to - from` if they have gaps. */
  filled: number;
}

/** Narrower pieces than this share of the view are merged, which bounds the elements of a row. */
export const NARROWEST_PIECE = 1 / 800;

/** The segments, in time order, of the steps [first, end). A merged piece looks like its longest. */
export function piecesOf(
  segments: readonly Segment[],
  first: number,
  end: number,
  view: TimeSpan,
): Piece[] {
  const share = (ns: number) => Math.min(Math.max((ns - view.fromNs) / lengthOf(view), 0), 1);
  const pieces: Piece[] = [];
  let longest = 0;
  for (const { step, start_ns, duration_ns, category, is_unexplained } of segments) {
    if (step < first || step >= end) continue;
    const [from, to] = [share(start_ns), share(start_ns + duration_ns)];
    if (to === from) continue;
    const look = { category, durationNs: duration_ns, isUnexplained: is_unexplained };
    const last = pieces.at(-1);
    if (last && to - last.from <= NARROWEST_PIECE) {
      Object.assign(last, { to, filled: last.filled + to - from }, to - from > longest && look);
      longest = Math.max(longest, to - from);
    } else {
      pieces.push({ from, to, filled: to - from, ...look });
      longest = to - from;
    }
  }
  return pieces;
}
