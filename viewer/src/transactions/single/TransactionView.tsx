import type { Step, Transaction } from "../../api/transactions";
import { formatDuration } from "../../format";
import { Choice } from "../../panels/common/controls";
import { Empty, Footer, Loaded } from "../../panels/common/states";
import { counted, fullName } from "../../panels/common/text";
import { useReport } from "../../panels/common/useReport";
import { Action } from "../../panels/common/ZoneActions";
import { formatMoment } from "../../panels/loops/loopView";
import { showPage } from "../../state/page";
import { TraceBox } from "../FilterBar";
import { BreakdownFigure, Card, Caveats, Link, OutcomeBadge, titleOf } from "../parts";
import { chooseGroup, closeTransaction, openTransaction, rootId, stepId, traceId } from "../place";
import { clockNote, MISSING_CODES, missingNote, outcomeNote } from "../words";
import { StepDetails } from "./StepDetails";
import { showStep } from "./timelineLinks";
import { FITS, fit, ROWS, shownRows, Waterfall } from "./Waterfall";
import { Why } from "./Why";
import "./single.css";

const MOST_OTHER_ROOTS = 8;

function useTransaction() {
  return useReport<Transaction>("transactions", {
    trace: traceId.value,
    root: rootId.value || null,
  });
}

function Title({ transaction }: { transaction: Transaction }) {
  return (
    <>
      <h2>
        <Link hint="Show its group" run={() => chooseGroup(fullName(transaction))}>
          <bdi>{titleOf(transaction)}</bdi>
        </Link>
      </h2>
      {transaction.delay_ns !== null && (
        <b data-testid="delay">{formatDuration(transaction.delay_ns)}</b>
      )}
      <OutcomeBadge outcome={transaction.outcome} />
    </>
  );
}

function WaterfallTools() {
  return (
    <>
      <Choice label="Rows" options={ROWS} setting={shownRows} />
      <span class="name-cell">
        <span class="panel-dim">Fit</span>
        <Choice label="Fit" options={FITS} setting={fit} />
      </span>
    </>
  );
}

/** How it ended, if not well, and what the capture lacks of it. */
function Doubts({ transaction }: { transaction: Transaction }) {
  const { missing, unexplained_ns, other_roots: others, trace_id } = transaction;
  const notes = [
    outcomeNote(transaction),
    ...missing.map(missingNote),
    unexplained_ns > 0 && `Data is missing for ${formatDuration(unexplained_ns)}, drawn hatched.`,
    others.length > 0 && `The trace has ${counted(others.length, "other root")}:`,
  ].filter(Boolean);
  if (notes.length === 0) return null;
  return (
    <p class="doubts" role="note">
      {notes.join(" ")}
      {others.slice(0, MOST_OTHER_ROOTS).map((root) => (
        <Link key={root.root_id} run={() => openTransaction(trace_id, root.root_id)}>
          <bdi>{titleOf(root)}</bdi>
        </Link>
      ))}
    </p>
  );
}

function Steps(props: { transaction: Transaction; onChoose: (step: Step) => void }) {
  const { transaction } = props;
  const chosen = Math.max(
    transaction.steps.findIndex(({ id }) => id === stepId.value),
    0,
  );
  return (
    <div class="transaction-steps">
      <Waterfall
        key={transaction.root_id}
        {...props}
        chosen={chosen}
        onActivate={(step) => showStep(transaction, step)}
      />
      <StepDetails transaction={transaction} index={chosen} />
    </div>
  );
}

function chooseStep({ id }: Step): void {
  stepId.value = id;
}

function Summary({ transaction }: { transaction: Transaction }) {
  const clocks = clockNote(transaction);
  return (
    <div class="cards transaction-summary">
      <div class="card-column">
        <Card title="Where the time went">
          <BreakdownFigure breakdown={transaction.breakdown_ns} />
          {clocks && <p>{clocks}</p>}
        </Card>
      </div>
      <div class="card-column">
        <Why transaction={transaction} />
      </div>
    </div>
  );
}

/** One transaction, as the whole page. */
export function TransactionView() {
  const report = useTransaction();
  const shown = report.answer?.data;
  return (
    <>
      <header class="panel-tools transaction-header">
        <Action title="‹ Groups" hint="Back to the groups (Esc)" run={closeTransaction} />
        {shown && <Title transaction={shown} />}
        <code title="Its trace id">{shown?.trace_id}</code>
        {shown && <WaterfallTools />}
        <TraceBox />
      </header>
      <Loaded report={report}>
        {(transaction) => (
          <>
            <div class="panel-scroll transaction">
              <Doubts transaction={transaction} />
              <Caveats
                warnings={transaction.warnings.filter(({ code }) => !MISSING_CODES.has(code))}
              />
              {transaction.delay_ns !== null && <Summary transaction={transaction} />}
              <Steps transaction={transaction} onChoose={chooseStep} />
            </div>
            <Footer>
              {counted(transaction.steps.length, "step")}, starting at{" "}
              {formatMoment(transaction.start_ns)}.
              {transaction.segments.length > 0 && " The critical path is in colour."}
            </Footer>
          </>
        )}
      </Loaded>
    </>
  );
}

/** Its waterfall under the timeline, which follows the chosen step. */
export function WaterfallPanel() {
  if (!traceId.value) {
    return <Empty title="No transaction is open">Choose one on the Transactions page.</Empty>;
  }
  return <OpenWaterfall />;
}

function OpenWaterfall() {
  return (
    <Loaded report={useTransaction()}>
      {(transaction) => (
        <>
          <header class="panel-tools transaction-header">
            <Title transaction={transaction} />
            <code title="Its trace id">{transaction.trace_id}</code>
            <WaterfallTools />
            <Action title="Open as a page" hint="T" run={() => showPage("Transactions")} />
          </header>
          <div class="panel-scroll transaction">
            <Steps transaction={transaction} onChoose={(step) => showStep(transaction, step)} />
          </div>
        </>
      )}
    </Loaded>
  );
}
