import type { Label, Transaction, TransactionWhy } from "../../api/transactions";
import { formatDuration } from "../../format";
import { Loaded } from "../../panels/common/states";
import { counted, formatShare } from "../../panels/common/text";
import { useReport } from "../../panels/common/useReport";
import { Card, formatSigned, StepName } from "../parts";
import { stepId } from "../place";
import { factorText } from "../words";

const MOST_CAUSES = 4;
const MOST_FACTORS = 2;

function summary({ duration_ns, typical_ns, rank }: TransactionWhy): string {
  const excessNs = duration_ns - typical_ns;
  const gap = `${formatDuration(Math.abs(excessNs))} ${excessNs < 0 ? "less" : "more"} than`;
  const start = excessNs === 0 ? "As long as" : gap;
  const faster = rank > 0 ? `${formatShare(rank)} of its group are` : "none of its group is";
  return `${start} the typical ${formatDuration(typical_ns)}; ${faster} faster.`;
}

/** Of the steps with that label, the one that is longest on the path. */
function stepOf({ steps }: Transaction, { name, path, service }: Label) {
  return steps
    .filter((step) => step.name === name && step.path === path && step.service === service)
    .sort((a, b) => b.path_ns - a.path_ns)
    .at(0);
}

function Causes({ why, transaction }: { why: TransactionWhy; transaction: Transaction }) {
  const causes = why.causes
    .filter((cause) => cause.excess_ns !== 0)
    .sort((a, b) => Math.abs(b.excess_ns) - Math.abs(a.excess_ns));
  const rest = causes.slice(MOST_CAUSES);
  return (
    <ol class="transaction-causes" aria-label="Causes">
      {causes.slice(0, MOST_CAUSES).map((cause, index) => {
        const step = stepOf(transaction, cause);
        return (
          <li key={index}>
            <button
              type="button"
              disabled={!step}
              onClick={() => {
                stepId.value = step?.id ?? "";
              }}
            >
              <b>{formatSigned(cause.excess_ns)}</b>
              <StepName step={cause} category={cause.kind} />
              <span class="panel-dim">
                {cause.typical_ns > 0
                  ? `typically ${formatDuration(cause.typical_ns)}`
                  : "typically off the path"}
              </span>
            </button>
          </li>
        );
      })}
      {rest.length > 0 && (
        <li class="panel-dim">
          <span>
            <b>{formatSigned(rest.reduce((sum, cause) => sum + cause.excess_ns, 0))}</b>
            {counted(rest.length, "smaller part")}
          </span>
        </li>
      )}
    </ol>
  );
}

/** The transaction against typical ones of its name. */
export function Why({ transaction }: { transaction: Transaction }) {
  const { trace_id: trace, root_id: root } = transaction;
  const report = useReport<TransactionWhy>("why", { trace, root });
  // As for a failure of which no other has completed. It is no fault of the page.
  if (report.error !== null && transaction.outcome !== "completed") {
    return (
      <Card title="Why">
        <p>It cannot be explained: {report.error}</p>
      </Card>
    );
  }
  return (
    <Card title="Why">
      <Loaded report={report}>
        {(why) => (
          <>
            <p class="why-lead">{summary(why)}</p>
            <Causes why={why} transaction={transaction} />
            {why.factors.slice(0, MOST_FACTORS).map((factor) => (
              <p key={factor.where}>
                It has <bdi class="why-lead">{factorText(factor)}</bdi>. Those average{" "}
                {formatDuration(factor.slow_mean_ns)}, the others{" "}
                {formatDuration(factor.other_mean_ns)}.
              </p>
            ))}
          </>
        )}
      </Loaded>
    </Card>
  );
}
