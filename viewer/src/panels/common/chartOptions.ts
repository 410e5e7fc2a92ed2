/** Turns the description of a chart into uPlot's options. */

import UPlot from "uplot";
import { currentPalette } from "../../canvas/palette";

type Values = readonly (number | null)[];

export interface ChartSeries {
  label: string;
  /** The name of a colour in theme.css, such as "accent". */
  color: string;
  /** One for each x; null leaves a gap. */
  values: Values;
  /** A dotted line shows its points. An edge only bounds a shaded area, and has no legend. */
  shape?: "line" | "thick" | "dashes" | "dotted" | "steps" | "bars" | "points" | "edge";
  /** Shades the area from its values down to those of the series with this label. */
  shadeDownTo?: string;
}

export interface ChartAxis {
  format: (value: number) => string;
  /** For the ticks, if they need fewer digits. */
  formatTick?: (value: number) => string;
  /** The distances that ticks may have, ascending. By default they are decimal. */
  tickSteps?: number[];
  /** With a tick at each power of ten. The values must be positive. */
  log?: boolean;
  /** By default, that of the data. A linear y axis then starts at 0. */
  range?: readonly [number, number];
}

export interface ChartSpec {
  /** Ascending. */
  xs: readonly number[];
  series: readonly ChartSeries[];
  x: ChartAxis;
  y: ChartAxis;
  /** Draws an upright line there. */
  markerX?: number | null;
}

const SHADE_ALPHA = "30";

function themeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function powersOfTen(min: number, max: number): number[] {
  const powers: number[] = [];
  if (!(min > 0 && Number.isFinite(max))) return powers;
  for (let power = Math.ceil(Math.log10(min) - 1e-9); 10 ** power <= max; power++) {
    powers.push(10 ** power);
  }
  return powers;
}

/** Never empty, since uPlot cannot place a point in an empty range. */
export function axisRange(axis: ChartAxis, min: number, max: number): [number, number] {
  const [low, high] = axis.range ?? [min, max];
  if (axis.log) return low > 0 ? (high > low ? [low, high] : [low / 2, low * 2]) : [1, 10];
  return high > low ? [low, high] : [low, low + 1];
}

function seriesOptions({ color, shape = "line" }: ChartSeries): UPlot.Series {
  const stroke = themeColor(color);
  const line = { stroke, width: 1.5, points: { show: false } };
  switch (shape) {
    case "thick":
      return { ...line, width: 3 };
    case "dashes":
      return { ...line, dash: [5, 4] };
    case "dotted":
      return { ...line, points: { show: true, size: 4, fill: stroke } };
    case "edge":
      return { ...line, stroke: "transparent" };
    case "steps":
      return { ...line, paths: UPlot.paths.stepped?.({ align: 1 }) };
    case "bars":
      return { ...line, width: 0, fill: stroke, paths: UPlot.paths.bars?.({ size: [0.9, 64, 1] }) };
    case "points":
      return { stroke, paths: () => null, points: { show: true, size: 5, fill: stroke } };
    default:
      return line;
  }
}

function axisOptions(axis: () => ChartAxis, sizePx: number): UPlot.Axis {
  const { dim, border, font } = currentPalette();
  const options: UPlot.Axis = {
    stroke: dim,
    font,
    size: sizePx,
    gap: 4,
    ticks: { show: false },
    grid: { stroke: `${border}99`, width: 1 },
    values: (_, ticks) => ticks.map((tick) => (axis().formatTick ?? axis().format)(tick)),
  };
  if (axis().tickSteps) options.incrs = axis().tickSteps;
  if (!axis().log) return options;
  const splits: UPlot.Axis.Splits = (_plot, _axis, min, max) => {
    const powers = powersOfTen(min, max);
    return powers.length > 1 ? powers : [min, max];
  };
  return { ...options, splits, filter: (_, ticks) => ticks };
}

function drawMarker(plot: UPlot, x: number | null | undefined): void {
  if (x == null) return;
  const { ctx, bbox } = plot;
  const leftPx = Math.round(plot.valToPos(x, "x", true));
  if (leftPx < bbox.left - 1 || leftPx > bbox.left + bbox.width + 1) return;
  ctx.save();
  ctx.fillStyle = currentPalette().text;
  ctx.fillRect(leftPx, bbox.top, UPlot.pxRatio, bbox.height);
  ctx.restore();
}

export function plotData({ xs, series }: ChartSpec): UPlot.AlignedData {
  return [[...xs], ...series.map(({ values }) => [...values])];
}

/** `spec` gives the latest description. `onPoint` gets the index of the point under the pointer. */
export function plotOptions(
  spec: () => ChartSpec,
  onPoint: (index: number | null) => void,
): Omit<UPlot.Options, "width" | "height"> {
  const { x, y, series } = spec();
  const scale = (isLog?: boolean): UPlot.Scale => ({ time: false, distr: isLog ? 3 : 1 });
  // uPlot counts the x values as series 0.
  const bands = series.flatMap(({ color, shadeDownTo }, index): UPlot.Band[] => {
    const lower = series.findIndex(({ label }) => label === shadeDownTo);
    const fill = themeColor(color) + SHADE_ALPHA;
    return lower < 0 ? [] : [{ series: [index + 1, lower + 1], fill }];
  });
  return {
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { ...scale(x.log), range: (_, min, max) => axisRange(spec().x, min ?? 0, max ?? 0) },
      y: {
        ...scale(y.log),
        range: (_, min, max) =>
          axisRange(spec().y, y.log ? (min ?? 0) : Math.min(min ?? 0, 0), max ?? 0),
      },
    },
    axes: [
      { ...axisOptions(() => spec().x, 22), space: 70 },
      { ...axisOptions(() => spec().y, 56), space: 24 },
    ],
    series: [{}, ...series.map(seriesOptions)],
    bands,
    hooks: {
      draw: [(plot) => drawMarker(plot, spec().markerX)],
      setCursor: [(plot) => onPoint(plot.cursor.idx ?? null)],
    },
  };
}
