import { useState } from "preact/hooks";
import type { Params } from "../../api/client";
import { formatCount, formatPlotValue } from "../../format";
import { CheckedBox } from "../common/CheckedBox";
import { counted } from "../common/text";
import type { Loop, Measure } from "./loop";
import { bins } from "./loopView";
import { type Bar, barTone, parseHistogram } from "./shapes";

const MEASURES = {
  work: { title: "Cycle time", noun: "cycle", ifEmpty: "No cycle was held against a period" },
  latency: { title: "Latency", noun: "report", ifEmpty: "TL_CYCLE_LATENCY reports none here" },
  warmup: { title: "Warm-up", noun: "start", ifEmpty: "No warm-up ends here" },
};
const ALL_MEASURES = Object.keys(MEASURES) as Measure[];
const LABELLED_BARS = 6;

function areBins(text: string): boolean {
  return (
    /^\d{0,9}\.?\d{1,9},[1-9]\d{0,4},-?\d{0,9}\.?\d{1,9}$/.test(text) && Number.parseFloat(text) > 0
  );
}

export function binsParams(): Params {
  const valid = ALL_MEASURES.filter((measure) => areBins(bins[measure].value));
  return Object.fromEntries(valid.map((measure) => [`${measure}-bins`, bins[measure].value]));
}

function Bars({ loop, measure }: { loop: Loop; measure: Measure }) {
  const { title, noun, ifEmpty } = MEASURES[measure];
  const text = loop[`${measure}_histogram`];
  const { width, binCount, low, bars, total } = parseHistogram(text);
  const [pointed, setPointed] = useState<Bar | null>(null);

  const height = (count: number) => (count > 0 ? 1 + Math.log2(count) : 0);
  const tallest = height(Math.max(...bars.map((bar) => bar.count)));
  const side = ({ index }: Bar) => (index < 0 ? "<" : index === binCount ? ">" : null);
  const span = (bar: Bar) => {
    const [from, to] = [-0.5, 0.5].map((half) => formatPlotValue(bar.centre + half * width));
    return bar.index < 0 ? `up to ${to}` : side(bar) ? `from ${from}` : `${from} to ${to}`;
  };
  const labelStep = Math.ceil(bars.length / LABELLED_BARS);
  const decimals = Math.min(Math.max(Math.ceil(1 - Math.log10(width * labelStep)), 0), 20);
  const label = (bar: Bar, at: number) =>
    side(bar) ??
    (at % labelStep === 1 % labelStep ? String(Number(bar.centre.toFixed(decimals))) : "");
  const tone = (bar: Bar) =>
    measure === "work" && !loop.period_varies ? barTone(bar.centre, loop.period_ns) : undefined;
  const accept = (typed: string) => {
    const wanted = typed.replaceAll(" ", "");
    if (wanted !== "" && !areBins(wanted)) return false;
    bins[measure].value = wanted;
    return true;
  };

  return (
    <figure class="loop-histogram" aria-label={title}>
      <figcaption>
        <b>{title}</b>
        <span class="loop-readout">
          {pointed
            ? `${span(pointed)} ms: ${counted(pointed.count, noun)}`
            : `in ms, of ${counted(total, noun)}`}
        </span>
        <CheckedBox
          label={`Bins of ${title.toLowerCase()}`}
          hint="Give the bins' width in ms, their count and the first one's centre, as in 0.25,20,2."
          placeholder={`${width},${binCount},${low}`}
          text={bins[measure].value}
          accept={accept}
        />
      </figcaption>
      {total === 0 ? (
        <div class="panel-state">{ifEmpty}</div>
      ) : (
        <ol class="loop-bars" onPointerLeave={() => setPointed(null)}>
          {bars.map((bar, at) => (
            <li
              key={bar.index}
              aria-label={`${span(bar)} ms: ${formatCount(bar.count)}`}
              onPointerEnter={() => setPointed(bar)}
            >
              <i
                data-tone={tone(bar)}
                style={{ height: `${(100 * height(bar.count)) / tallest}%` }}
              />
              <span>{label(bar, at)}</span>
            </li>
          ))}
        </ol>
      )}
      <code title={text}>{text}</code>
    </figure>
  );
}

/** A bar's height is the logarithm of its count, as in the command. */
export function Histograms({ loop }: { loop: Loop }) {
  return (
    <div class="panel-scroll loop-histograms">
      {ALL_MEASURES.map((measure) => (
        <Bars key={measure} loop={loop} measure={measure} />
      ))}
    </div>
  );
}
