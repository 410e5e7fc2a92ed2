/** A stretch of capture time. */
export interface TimeSpan {
  fromNs: number;
  toNs: number;
}

const MIN_LENGTH_NS = 10;
/** Free space beside a span that fills the view, as a share of its length. */
const MARGIN = 0.02;

/** An instant has no length to zoom to; it is shown with at most this much around it. */
const AROUND_INSTANT_NS = 200e6;

export function lengthOf(span: TimeSpan): number {
  return span.toNs - span.fromNs;
}

export function padded(span: TimeSpan, share = MARGIN): TimeSpan {
  const marginNs = lengthOf(span) * share;
  return { fromNs: span.fromNs - marginNs, toNs: span.toNs + marginNs };
}

export function wholeCapture(durationNs: number): TimeSpan {
  return padded({ fromNs: 0, toNs: Math.max(durationNs, MIN_LENGTH_NS) });
}

/** The nearest length that may be shown. Far into a capture, doubles are too coarse for 10 ns. */
function allowedLength(lengthNs: number, durationNs: number): number {
  const shortestNs = Math.max(MIN_LENGTH_NS, durationNs * Number.EPSILON * 1024);
  return Math.min(Math.max(lengthNs, shortestNs), lengthOf(wholeCapture(durationNs)));
}

/** The nearest view that stays on the capture. */
export function clamped(span: TimeSpan, durationNs: number): TimeSpan {
  const whole = wholeCapture(durationNs);
  const lengthNs = allowedLength(lengthOf(span), durationNs);
  const wantedNs = span.fromNs + (lengthOf(span) - lengthNs) / 2;
  const earliestNs = Math.max(whole.fromNs, -lengthNs / 2);
  const latestNs = Math.min(whole.toNs - lengthNs, durationNs - lengthNs / 2);
  const fromNs = Math.max(earliestNs, Math.min(wantedNs, latestNs));
  return { fromNs, toNs: fromNs + lengthNs };
}

/** Multiplies the length by `factor`. The time at `anchor` (0 left, 1 right) stays in place. */
export function zoomed(
  span: TimeSpan,
  factor: number,
  anchor: number,
  durationNs: number,
): TimeSpan {
  const lengthNs = allowedLength(lengthOf(span) * factor, durationNs);
  const fromNs = span.fromNs + (lengthOf(span) - lengthNs) * anchor;
  return clamped({ fromNs, toNs: fromNs + lengthNs }, durationNs);
}

export function shifted(span: TimeSpan, byNs: number): TimeSpan {
  return { fromNs: span.fromNs + byNs, toNs: span.toNs + byNs };
}

/** A view in which `item` can be seen well: `view` itself if that will do, else moved or zoomed. */
export function showing(view: TimeSpan, item: TimeSpan): TimeSpan {
  const share = lengthOf(item) / lengthOf(view);
  if (share > 1 || (share > 0 && share < 0.01)) return padded(item, share > 1 ? 0.1 : 1.5);
  if (share === 0 && lengthOf(view) > AROUND_INSTANT_NS) {
    return shifted({ fromNs: 0, toNs: AROUND_INSTANT_NS }, item.fromNs - AROUND_INSTANT_NS / 2);
  }
  if (item.fromNs >= view.fromNs && item.toNs <= view.toNs) return view;
  return shifted(view, (item.fromNs + item.toNs - view.fromNs - view.toNs) / 2);
}
