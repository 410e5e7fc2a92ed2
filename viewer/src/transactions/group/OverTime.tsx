import type { Bucket, Group, Percentile } from "../../api/transactions";
import { formatDuration } from "../../format";
import { Chart, type ChartSeries } from "../../panels/common/Chart";
import { counted } from "../../panels/common/text";
import { formatMoment } from "../../panels/loops/loopView";
import { ROUND_STEPS_NS } from "../../panels/loops/shapes";
import { openTransaction } from "../place";

const LINES: [Percentile, label: string, color: string][] = [
  ["p99", "p99", "percentile-999"],
  ["p90", "p90", "percentile-99"],
  ["p50", "median", "accent"],
];

/** The buckets, with a null after each that is followed by a stretch without transactions. */
function withGaps({ over_time, bucket_ns }: Group): { x: number; bucket: Bucket | null }[] {
  return over_time.flatMap((bucket, index) => {
    const x = bucket.start_ns + bucket_ns / 2;
    const nextNs = over_time.at(index + 1)?.start_ns ?? bucket.start_ns;
    const gap = nextNs - bucket.start_ns > 1.5 * bucket_ns;
    return [{ x, bucket }, ...(gap ? [{ x: x + bucket_ns, bucket: null }] : [])];
  });
}

export function OverTime({ group }: { group: Group }) {
  const points = withGaps(group);
  if (points.length < 2) return <p>It takes transactions at several times to draw them.</p>;
  const xs = points.map(({ x }) => x);
  const [fromNs, toNs] = [xs[0] - group.bucket_ns / 2, xs[xs.length - 1] + group.bucket_ns / 2];
  const series = LINES.map(
    ([key, label, color]): ChartSeries => ({
      label,
      color,
      shape: "dotted",
      values: points.map(({ bucket }) => bucket?.[`${key}_ns`] ?? null),
    }),
  );
  const describe = (ns: number) =>
    `${counted(points[xs.indexOf(ns)]?.bucket?.count ?? 0, "transaction")} near ${formatMoment(ns, group.bucket_ns)}`;
  return (
    <div class="over-time">
      <Chart
        label={`Every ${formatDuration(group.bucket_ns)}`}
        xs={xs}
        series={series}
        x={{
          format: describe,
          formatTick: (ns) => formatMoment(ns, Math.max((toNs - fromNs) / 10, 1)),
          tickSteps: ROUND_STEPS_NS,
          range: [fromNs, toNs],
        }}
        y={{
          format: formatDuration,
          range: [0, 1.08 * Math.max(...group.over_time.map((bucket) => bucket.p99_ns))],
        }}
        onPick={(index) => {
          const { bucket } = points[index];
          if (bucket) openTransaction(bucket.trace_id, bucket.root_id);
        }}
      />
    </div>
  );
}
