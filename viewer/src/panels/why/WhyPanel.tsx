import { useRef } from "preact/hooks";
import type { Params } from "../../api/client";
import { frameSet, frameSetParams } from "../../frames/frameSet";
import { chosenBudgetNs, range, selected, type TimeSpan } from "../../state/view";
import { Empty, Loaded } from "../common/states";
import { useReport } from "../common/useReport";
import type { Explanation } from "./causes";
import { Explained } from "./Explained";
import { Hitches } from "./Hitches";
import "./why.css";

interface Frame {
  start_ns: number;
  duration_ns: number;
}

function WhyOne({ params }: { params: Params }) {
  const report = useReport<Explanation>("why", params);
  return (
    <Loaded report={report}>
      {(answer, asked) => <Explained key={JSON.stringify(asked)} answer={answer} />}
    </Loaded>
  );
}

/** A range that is exactly a frame asks about that frame, and any other about its hitches. */
function WhyInRange({ span, setParams }: { span: TimeSpan; setParams: Params }) {
  const question = { "set-id": setParams["set-id"], time: span.fromNs };
  const report = useReport<{ frame: Frame | null }>("frame", question);
  const last = useRef<Params | null>(null);
  if (!report.loading) {
    const frame = report.answer?.data.frame;
    const isFrame =
      frame?.start_ns === span.fromNs && frame.duration_ns === span.toNs - span.fromNs;
    const part = isFrame ? { at: span.fromNs } : { from: span.fromNs, to: span.toNs };
    last.current = { ...setParams, ...part };
  }
  if (!last.current) return <div class="panel-state panel-loading">Loading…</div>;
  return "at" in last.current ? (
    <WhyOne params={last.current} />
  ) : (
    <Hitches params={last.current} />
  );
}

export function WhyPanel() {
  const choice = selected.value;
  if (choice && "lane" in choice && choice.lane.startsWith("z")) {
    const { lane, row, timeNs } = choice;
    return <WhyOne params={{ track: lane.slice(1), depth: row, at: Math.round(timeNs) }} />;
  }
  if (!frameSet.value) {
    return (
      <Empty title="Select a zone to see why it took so long">
        It is compared with typical zones of its name. In a program that marks its frames with{" "}
        <code>TL_FRAME</code>, the late ones are listed here by their cause. Underruns are explained
        in Loops.
      </Empty>
    );
  }
  const setParams = { ...frameSetParams(), budget: chosenBudgetNs.value };
  return range.value ? (
    <WhyInRange span={range.value} setParams={setParams} />
  ) : (
    <Hitches params={setParams} />
  );
}
