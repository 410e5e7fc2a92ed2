import { formatDuration } from "../../format";
import { counted } from "../common/text";
import { type Bucket, histogramScale } from "./histogramScale";

export interface SiteHistogram {
  count: number;
  min_ns: number;
  p50_ns: number;
  p99_ns: number;
  max_ns: number;
  buckets: Bucket[];
}

function comparison(durationNs: number, { count, p50_ns, max_ns }: SiteHistogram): string {
  if (count === 1) return "this is the only one";
  const longest = durationNs >= max_ns ? "the longest, " : "";
  if (p50_ns === 0) return `this one is ${longest}${formatDuration(durationNs)}`;
  const ratio = durationNs / p50_ns;
  if (!longest && Math.abs(ratio - 1) < 0.1) return "this one is near the median";
  const times = ratio >= 100 ? Math.round(ratio) : Number(ratio.toPrecision(2));
  return `this one is ${longest}${times}× the median`;
}

const percent = (share: number) => `${100 * share}%`;

/** The durations of all zones of a site. `markedNs` is null for one that has no duration. */
export function Histogram(props: { histogram: SiteHistogram; markedNs: number | null }) {
  const { histogram, markedNs } = props;
  const { place, bars, ticks } = histogramScale(histogram.buckets);
  const tallest = Math.max(...bars.map((bar) => bar.count));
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
        {bars.map(({ low_ns, high_ns, count, left, width }) => (
          <div
            key={low_ns}
            class="histogram-bar"
            title={`${formatDuration(low_ns)} to ${formatDuration(high_ns)}: ${counted(count, "zone")}`}
            style={{ left: percent(left), width: percent(width) }}
          >
            {/* The root keeps rare outliers in sight beside the common case. */}
            <i style={{ height: percent(Math.sqrt(count / tallest)) }} />
          </div>
        ))}
        {ticks.map((ns) => (
          <span key={ns} class="histogram-tick" style={{ left: percent(place(ns)) }}>
            {formatDuration(ns).replace(/\.0+ /, " ")}
          </span>
        ))}
        {markedNs !== null && (
          <div class="histogram-mark" style={{ left: percent(place(markedNs)) }}>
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
