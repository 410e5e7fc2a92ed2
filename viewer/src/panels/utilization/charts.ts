/** Turns answers into the descriptions of charts. */

import { formatSeconds } from "../../format";
import type { ChartSeries, ChartSpec } from "../common/chartOptions";
import { formatShare } from "../common/text";
import {
  type Bucket,
  type Figure,
  formatUtilization,
  PERCENTILES,
  type Point,
  type Utilization,
} from "./answer";

const LINES: (Omit<ChartSeries, "values"> & { key: Figure | "bounded" })[] = [
  { key: "mmu", label: "Minimum", color: "accent", shape: "thick" },
  { key: "p99_9", label: PERCENTILES.p99_9, color: "percentile-999" },
  { key: "p99", label: PERCENTILES.p99, color: "percentile-99" },
  { key: "p95", label: PERCENTILES.p95, color: "percentile-95" },
  { key: "bounded", label: "Bounded", color: "text", shape: "dashes" },
];
/** Rarer windows are drawn as if they had this share, so that they show. */
const LEAST_SHARE = 1e-6;
/** Below this, a share is only what rounding left. */
const NO_SHARE = 1e-13;

const percentTick = (share: number) => `${Number((100 * share).toPrecision(4))}%`;

/** Where the curve is halfway from its start to the mean: smaller sizes all look alike. */
export function tellingSize({ curve, mean }: Utilization): number | null {
  const halfway = ((curve[0]?.mmu ?? 0) + (mean ?? 0)) / 2;
  return (curve.find((point) => point.mmu >= halfway) ?? curve.at(-1))?.window_ns ?? null;
}

export function curveChart(curve: Point[], formatSize: (ns: number) => string): ChartSpec {
  const valuesOf = (key: keyof Point) => curve.map((point) => point[key] ?? null);
  const has = (key: keyof Point) => curve[0]?.[key] !== undefined;
  const lines = LINES.filter(({ key }) => has(key));
  const bands = lines.flatMap(({ key, color }): ChartSeries[] => {
    if (key === "bounded" || !has(`${key}_low`)) return [];
    const [low, high] = [`${key}_low`, `${key}_high`] as const;
    return [
      { label: low, color, shape: "edge", values: valuesOf(low) },
      { label: high, color, shape: "edge", values: valuesOf(high), shadeDownTo: low },
    ];
  });
  return {
    xs: curve.map((point) => point.window_ns),
    series: [...bands, ...lines.map(({ key, ...look }) => ({ ...look, values: valuesOf(key) }))],
    x: {
      log: true,
      format: formatSize,
      formatTick: (ns) => formatSeconds(ns).replace(/\.0+ /, " "),
    },
    y: { range: [0, 1], format: formatUtilization, formatTick: percentTick },
  };
}

/** The worst windows are rare, so the shares are on a logarithmic axis. */
export function distributionChart(buckets: Bucket[]): ChartSpec {
  const { low = 0, high = 0 } = buckets[0] ?? {};
  const width = high - low;
  const shares = buckets.map(({ share }) =>
    share > NO_SHARE ? Math.max(share, LEAST_SHARE) : null,
  );
  const rarest = Math.min(...shares.map((share) => share ?? 1));
  return {
    xs: buckets.map((bucket) => bucket.low + width / 2),
    series: [{ label: "Share of windows", color: "frame-good", shape: "bars", values: shares }],
    x: {
      range: [low, low + width * buckets.length],
      format: (middle) =>
        `${formatUtilization(Math.max(middle - width / 2, 0))} to ${formatUtilization(Math.min(middle + width / 2, 1))}`,
      formatTick: percentTick,
    },
    y: {
      log: true,
      range: [10 ** Math.floor(Math.log10(rarest / 2)), 1],
      format: formatShare,
      formatTick: percentTick,
    },
  };
}
