import { useEffect, useRef, useState } from "preact/hooks";
import UPlot from "uplot";
import { theme } from "../../state/theme";
import { type ChartSpec, plotData, plotOptions } from "./chartOptions";
import "uplot/dist/uPlot.min.css";
import "./chart.css";

export type { ChartAxis, ChartSeries } from "./chartOptions";

export interface ChartProps extends ChartSpec {
  label: string;
  /** A click or Enter chose the point at this index of `xs`. */
  onPick?: (index: number) => void;
}

/** A chart that fills its parent, a flex box. Its legend reads out the point under the pointer. */
export function Chart(props: ChartProps) {
  const { label, xs, series, x, y, markerX, onPick } = props;
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot | null>(null);
  const latest = useRef(props);
  latest.current = props;
  const [pointed, setPointed] = useState<number | null>(null);

  // All else is read from `latest` at each redraw.
  const shape = JSON.stringify([
    theme.value,
    x.log,
    y.log,
    series.map(({ values, ...look }) => look),
  ]);
  useEffect(() => {
    const parent = frame.current;
    if (!parent) return;
    const size = () => ({ width: parent.clientWidth, height: parent.clientHeight });
    const options = plotOptions(() => latest.current, setPointed);
    const made = new UPlot({ ...options, ...size() }, plotData(latest.current), parent);
    made.over.addEventListener("click", () => pick(made.cursor.idx));
    const observer = new ResizeObserver(() => made.setSize(size()));
    observer.observe(parent);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [shape]);

  const data = JSON.stringify([xs, series, x.range, y.range, markerX]);
  useEffect(() => plot.current?.setData(plotData(props)), [data]);

  function pick(index: number | null | undefined) {
    if (index != null && index < latest.current.xs.length) latest.current.onPick?.(index);
  }

  const markedIndex = markerX == null ? -1 : xs.indexOf(markerX);
  const index = pointed ?? markedIndex;
  const shownX = xs[index];

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Enter") pick(index < 0 ? null : index);
    else if (step && plot.current) {
      const next = xs[Math.min(Math.max(index + step, 0), xs.length - 1)] ?? 0;
      plot.current.setCursor({ left: plot.current.valToPos(next, "x"), top: 0 });
    } else return;
    // Otherwise the timeline would take the arrows too.
    event.stopPropagation();
    event.preventDefault();
  }

  return (
    <figure
      class="chart"
      aria-label={label}
      data-picks={!!onPick}
      tabIndex={onPick && 0}
      onKeyDown={onKeyDown}
    >
      <figcaption>
        <b>{shownX === undefined ? label : x.format(shownX)}</b>
        {series.map(({ label, color, values, shape }) => {
          if (shape === "edge") return null;
          const value = values[index];
          return (
            <span key={label}>
              <i class="swatch" style={{ background: `var(--${color})` }} />
              <bdi>{label}</bdi>
              {value != null && <b>{y.format(value)}</b>}
            </span>
          );
        })}
      </figcaption>
      <div ref={frame} class="chart-frame" />
    </figure>
  );
}
