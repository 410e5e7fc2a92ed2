import type { ComponentChildren } from "preact";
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

interface HistogramProps {
  label: string;
  caption: ComponentChildren;
  /** What the buckets count, in the singular. */
  noun: string;
  buckets: Bucket[];
  mark: { ns: number; text: string } | null;
  figures: Record<string, string>;
}

export function Histogram({ label, caption, noun, buckets, mark, figures }: HistogramProps) {
  const { place, bars, ticks } = histogramScale(buckets);
  const tallest = Math.max(...bars.map((bar) => bar.count));
  return (
    <figure class="histogram" aria-label={label}>
      <figcaption>{caption}</figcaption>
      <div class="histogram-plot">
        {bars.map(({ low_ns, high_ns, count, left, width }) => (
          <div
            key={low_ns}
            class="histogram-bar"
            title={`${formatDuration(low_ns)} to ${formatDuration(high_ns)}: ${counted(count, noun)}`}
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
        {mark && (
          <div class="histogram-mark" style={{ left: percent(place(mark.ns)) }}>
            <span>{mark.text}</span>
          </div>
        )}
      </div>
      <dl class="histogram-figures">
        {Object.entries(figures).map(([title, text]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
    </figure>
  );
}

/** The durations of all zones of a site. `markedNs` is null for one that has no duration. */
export function ZoneHistogram(props: { histogram: SiteHistogram; markedNs: number | null }) {
  const { histogram, markedNs } = props;
  const caption = (
    <>
      <b>{counted(histogram.count, "zone")}</b> of this site in the capture
      {markedNs !== null && `; ${comparison(markedNs, histogram)}`}
    </>
  );
  return (
    <Histogram
      label="Histogram of the site"
      caption={caption}
      noun="zone"
      buckets={histogram.buckets}
      mark={markedNs === null ? null : { ns: markedNs, text: formatDuration(markedNs) }}
      figures={{
        Min: formatDuration(histogram.min_ns),
        Median: formatDuration(histogram.p50_ns),
        p99: formatDuration(histogram.p99_ns),
        Max: formatDuration(histogram.max_ns),
      }}
    />
  );
}
