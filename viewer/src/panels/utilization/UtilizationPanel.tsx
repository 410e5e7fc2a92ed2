import { useRef, useState } from "preact/hooks";
import type { Params } from "../../api/client";
import { formatDuration } from "../../format";
import { layout } from "../../state/view";
import { Chart } from "../common/Chart";
import { NothingInScope, scopeParams } from "../common/scope";
import { Empty, Footer, Loaded } from "../common/states";
import { counted } from "../common/text";
import { type Report, useReport } from "../common/useReport";
import { formatUtilization, type Utilization } from "./answer";
import { curveChart, tellingSize } from "./charts";
import * as choice from "./choice";
import { Options } from "./Options";
import { SizeDetails } from "./SizeDetails";
import "./utilization.css";

/** Null if no source is chosen. */
function sourceParams(): Params | null {
  const kinds = layout.value?.has_pauses ? choice.kinds.value : [];
  if (kinds.length === 0 && choice.zones.value.length === 0) return null;
  return {
    ...scopeParams(),
    include: kinds.join(",") || "none",
    zone: choice.zones.value,
    "per-proc": choice.view.value === "per-proc",
  };
}

/** The rough curve until the exact one is there, and before that the last one that was shown. */
function useCurve(sources: Params | null): Report<Utilization> {
  const params = sources && { ...sources, percentiles: choice.showsPercentiles.value };
  const rough = useReport<Utilization>("mmu", params && { ...params, rough: true });
  const exact = useReport<Utilization>(
    "mmu",
    params && { ...params, bounded: choice.showsBounded.value },
  );
  const shown = useRef(exact.answer);
  const shownFor = useRef("");
  const question = JSON.stringify(params);
  if (!exact.loading || (!rough.loading && shownFor.current !== question)) {
    shown.current = exact.loading ? rough.answer : exact.answer;
    shownFor.current = question;
  }
  return { ...exact, answer: shown.current };
}

function summaryOf({ mean, processors, from_ns, to_ns, rough }: Utilization): string {
  if (mean === null) return "";
  const had = `${formatUtilization(mean)} of ${counted(processors, "processor")}`;
  const next = rough
    ? "This is a rough curve from sampled windows, with its confidence band; refining…"
    : "The curve is what the worst window of each size left to it; click to choose a size.";
  return `The application had ${had} over ${formatDuration(to_ns - from_ns)}. ${next}`;
}

function NoPauses() {
  return (
    <Empty title="The capture has no pauses">
      Mark a collector's work with <code>TL_PAUSE</code>, or select any zone and choose{" "}
      <b>Count as pause</b> in its details.
    </Empty>
  );
}

export function UtilizationPanel() {
  const [help, setHelp] = useState<string | null>(null);
  const sources = sourceParams();
  const report = useCurve(sources);
  const latest = sources ? report.answer?.data : undefined;
  // A rough curve would suggest another size, and the list would change under the pointer.
  const suggestedNs = useRef<number | null>(null);
  if (latest && !latest.rough) suggestedNs.current = tellingSize(latest);
  const sizeNs = choice.windowNs.value ?? suggestedNs.current;

  const content = (answer: Utilization) => {
    const { curve, warnings } = answer;
    if (curve.length === 0) return <NothingInScope title="No process with pauses ran here" />;
    return (
      <>
        <div class="panel-columns utilization">
          <Chart
            label="Utilization by window size"
            {...curveChart(curve, formatDuration)}
            markerX={sizeNs}
            onPick={(index) => {
              choice.windowNs.value = curve[index].window_ns;
            }}
          />
          {sources && sizeNs !== null ? (
            <SizeDetails sources={sources} sizeNs={sizeNs} />
          ) : (
            <div class="panel-answer">
              <Empty title="Click the curve for the worst windows of a size" />
            </div>
          )}
        </div>
        {warnings.length > 0 && <Footer warnings={warnings}>Pauses may be missing.</Footer>}
      </>
    );
  };

  if (!sources && !layout.value?.has_pauses) return <NoPauses />;
  return (
    <>
      <Options answer={latest} sizeNs={sizeNs} onHelp={setHelp} />
      <p class="panel-note utilization-note" role="note" data-is-help={help !== null}>
        <span>{help ?? (latest && summaryOf(latest))}</span>
      </p>
      {sources ? (
        <Loaded report={report}>{content}</Loaded>
      ) : (
        <Empty title="Choose at least one source" />
      )}
    </>
  );
}
