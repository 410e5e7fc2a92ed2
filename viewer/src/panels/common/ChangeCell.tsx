import type { Change } from "../../api/transactions";
import { formatCount } from "../../format";

const VERDICTS = {
  up: "A real rise",
  down: "A real fall",
  same: "Within the threshold",
  noise: "It may be noise",
  too_few: "Too few values to tell",
};

export function signedShare(change: number): string {
  return `${change < 0 ? "−" : "+"}${formatCount(Math.abs(100 * change))}%`;
}

/** A figure on both sides of a comparison. If it is neutral, more is not worse. */
export function ChangeCell(props: {
  before: string;
  after: string;
  change?: Change;
  isNeutral?: boolean;
}) {
  const { verdict, change } = props.change ?? {};
  const trend = props.isNeutral && (verdict === "up" || verdict === "down") ? "moved" : verdict;
  return (
    <span class="diff-change" title={verdict && VERDICTS[verdict]}>
      <span class="panel-dim">{props.before} →</span> {props.after}
      <b data-trend={trend}>{typeof change === "number" && signedShare(change)}</b>
    </span>
  );
}
