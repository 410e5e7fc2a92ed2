import { formatDuration } from "../../format";
import { counted } from "../common/text";

export interface SiteHistogram {
  count: number;
  min_ns: number;
  p50_ns: number;
  p99_ns: number;
  max_ns: number;
  buckets: { low_ns: number; high_ns: number; count: number }[];
}

function comparison(durationNs: number, { count, p50_ns, max_ns }: SiteHistogram): string {
  if (count === 1) return "this is the only one";
  const longest = durationNs >= max_ns ? "the longest, " : "";
  if (p50_ns === 0) return `this one is ${longest}${formatDuration(durationNs)}`;
  const ratio = durationNs / p50_ns;
  const times = ratio >= 100 ? Math.round(ratio) : Number(ratio.toPrecision(2));
  return `this one is ${longest}${times}× the median`;
}

/** Places durations on a logarithmic axis, as a percentage of its width. */
function logAxis(lowNs: number, highNs: number): (ns: number) => number {
  const low = Math.log1p(lowNs);
  const span = Math.log1p(Math.max(highNs, lowNs + 1)) - low;
  return (ns) => 100 * Math.min(1, Math.max(0, (Math.log1p(ns) - low) / span));
}

/** Round durations between two others, few enough for their labels to fit. */
function ticksBetween(lowNs: number, highNs: number): number[] {
  const decades = Math.log10(highNs / Math.max(lowNs, 1));
  const steps = decades > 2.5 ? [1] : decades > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 7];
  const ticks: number[] = [];
  for (let power = 1; power <= highNs; power *= decades > 8 ? 1000 : 10) {
    ticks.push(...steps.map((step) => step * power));
  }
  return ticks.filter((ns) => Number.isInteger(ns) && ns >= lowNs && ns <= highNs);
}

/** The durations of all zones of a site. `markedNs` is null for one that has no duration. */
export function Histogram(props: { histogram: SiteHistogram; markedNs: number | null }) {
  const { histogram, markedNs } = props;
  const buckets = histogram.buckets.filter((bucket) => bucket.count > 0);
  // The margins keep a lone bucket from filling the chart.
  const lowNs = (buckets[0]?.low_ns ?? histogram.min_ns) / 1.25;
  const highNs = (buckets.at(-1)?.high_ns ?? histogram.max_ns) * 1.25 + 1;
  const place = logAxis(lowNs, highNs);
  const tallest = Math.max(...buckets.map((bucket) => bucket.count));
  const figures = {
    Min: histogram.min_ns,
    Median: histogram.p50_ns,
    p99: histogram.p99_ns,
    Max: histogram.max_ns,
  };
  return (
    <figure class="histogram" aria-label="Histogram of the site">
      <figcaption>
        <b>{counted(histogram.count, "zone")}</b> of this site in the capture
        {markedNs !== null && `; ${comparison(markedNs, histogram)}`}
      </figcaption>
      <div class="histogram-plot">
        {buckets.map(({ low_ns, high_ns, count }) => (
          <div
            key={low_ns}
            class="histogram-bucket"
            title={`${formatDuration(low_ns)} to ${formatDuration(high_ns)}: ${counted(count, "zone")}`}
            style={{ left: `${place(low_ns)}%`, width: `${place(high_ns) - place(low_ns)}%` }}
          >
            {/* The root keeps rare outliers in sight beside the common case. */}
            <i style={{ height: `${100 * Math.sqrt(count / tallest)}%` }} />
          </div>
        ))}
        {ticksBetween(lowNs, highNs).map((ns) => (
          <span key={ns} class="histogram-tick" style={{ left: `${place(ns)}%` }}>
            {formatDuration(ns)}
          </span>
        ))}
        {markedNs !== null && (
          <div class="histogram-mark" style={{ left: `${place(markedNs)}%` }}>
            <span>{formatDuration(markedNs)}</span>
          </div>
        )}
      </div>
      <dl class="histogram-figures">
        {Object.entries(figures).map(([title, ns]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>{formatDuration(ns)}</dd>
          </div>
        ))}
      </dl>
    </figure>
  );
}
