import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Step, Transaction } from "../../api/transactions";
import { Icon } from "../../app/Icon";
import { formatDuration } from "../../format";
import { Badge } from "../../panels/common/controls";
import { choiceSetting } from "../../state/settings";
import { StepName } from "../parts";
import { PathPieces, percentAt, StepBar, Ticks } from "./Bars";
import { type Fit, fittedSpan, listedSteps, piecesOf, subtreeEnds } from "./rows";

export const FITS: Record<Fit, string> = { all: "All", delay: "Delay", step: "Step" };
export const ROWS = { all: "All steps", path: "Critical path" };

export const fit = choiceSetting("waterfall.fit", FITS);
export const shownRows = choiceSetting("waterfall.rows", ROWS);

const ROW_PX = 22;
const HEAD_PX = 42;
const INDENT_PX = 12;
/** Rows beyond each edge, so that scrolling shows no blank. */
const SPARE_ROWS = 8;

function StepBadges({ step }: { step: Step }) {
  return (
    <>
      {step.has_error && <Badge kind="error" />}
      {!step.finished && <Badge kind="unfinished" />}
      {step.is_detached && <Badge kind="no parent" />}
    </>
  );
}

/** Only the rows in sight are elements, so that a transaction may have very many steps. */
export function Waterfall(props: {
  transaction: Transaction;
  /** An index into its steps. */
  chosen: number;
  onChoose: (step: Step) => void;
  onActivate: (step: Step) => void;
}) {
  const { transaction, chosen } = props;
  const { steps, segments, start_ns: startNs, delay_ns: delayNs } = transaction;
  const scroller = useRef<HTMLDivElement>(null);
  const axis = useRef<HTMLDivElement>(null);
  const [sight, setSight] = useState({ topPx: 0, heightPx: 0, axisPx: 0 });
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());

  const ends = useMemo(() => subtreeEnds(steps), [steps]);
  // What hides the chosen step is open for as long as that is chosen.
  const isFolded = (index: number) =>
    folded.has(steps[index].id) && !(index < chosen && chosen < ends[index]);
  const onlyPath = shownRows.value === "path";
  const listed = useMemo(
    () => listedSteps(ends, isFolded, (at) => !onlyPath || steps[at].on_path || at === chosen),
    [ends, folded, chosen, onlyPath],
  );
  const view = useMemo(
    () => fittedSpan(transaction, fit.value, chosen),
    [transaction, fit.value, chosen],
  );
  const chosenRow = listed.indexOf(chosen);

  function measure() {
    const { scrollTop: topPx = 0, clientHeight: heightPx = 0 } = scroller.current ?? {};
    setSight({ topPx, heightPx, axisPx: axis.current?.clientWidth ?? 0 });
  }
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    // The row or the box that led here is gone, and the focus with it.
    if (document.activeElement === document.body) scroller.current?.focus({ preventScroll: true });
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const leastPx = HEAD_PX + (chosenRow + 1) * ROW_PX - element.clientHeight;
    element.scrollTop = Math.min(Math.max(element.scrollTop, leastPx), chosenRow * ROW_PX);
  }, [steps[chosen].id, onlyPath]);

  function fold(index: number, closed: boolean) {
    const next = new Set(folded);
    if (closed) next.add(steps[index].id);
    else next.delete(steps[index].id);
    setFolded(next);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const goTo = (row: number) =>
      props.onChoose(steps[listed[Math.min(Math.max(row, 0), listed.length - 1)]]);
    const pageRows = Math.max(Math.floor((sight.heightPx - HEAD_PX) / ROW_PX) - 1, 1);
    const isOpen = ends[chosen] > chosen + 1 && !isFolded(chosen);
    const parentRow = () => listed.findLastIndex((index) => index < chosen && ends[index] > chosen);
    const toFit = (wanted: Fit) => () => {
      fit.value = wanted;
    };
    const command = {
      ArrowDown: () => goTo(chosenRow + 1),
      ArrowUp: () => goTo(chosenRow - 1),
      PageDown: () => goTo(chosenRow + pageRows),
      PageUp: () => goTo(chosenRow - pageRows),
      Home: () => goTo(0),
      End: () => goTo(listed.length),
      ArrowLeft: () => (isOpen ? fold(chosen, true) : goTo(parentRow())),
      ArrowRight: () => (isOpen ? goTo(chosenRow + 1) : fold(chosen, false)),
      Enter: () => props.onActivate(steps[chosen]),
      f: toFit("step"),
      F: toFit("all"),
    }[event.key];
    if (!command) return;
    command();
    // Otherwise the timeline would take the key too.
    event.stopPropagation();
    event.preventDefault();
  }

  const firstRow = Math.max(Math.floor(sight.topPx / ROW_PX) - SPARE_ROWS, 0);
  const endRow = Math.ceil((sight.topPx + sight.heightPx) / ROW_PX) + SPARE_ROWS;
  const endPercent = delayNs === null ? 100 : percentAt(view, startNs + delayNs);
  const endMark = endPercent >= 0 && endPercent < 99.9 && (
    <i class="delay-end" title="The delay ends here" style={{ left: `${endPercent}%` }} />
  );

  const row = (index: number, offset: number) => {
    const step = steps[index];
    const [hasChildren, closed] = [ends[index] > index + 1, isFolded(index)];
    return (
      // biome-ignore lint/a11y: the tree has the focus and the keys, and names its active row
      <div
        key={index}
        id={`step-${index}`}
        class="waterfall-row"
        role="treeitem"
        aria-level={step.depth + 1}
        aria-selected={index === chosen}
        aria-expanded={hasChildren ? !closed : undefined}
        data-on-path={step.on_path}
        style={{ top: `${HEAD_PX + (firstRow + offset) * ROW_PX}px` }}
        onClick={({ target }) => {
          if (hasChildren && (target as Element).closest(".step-fold")) fold(index, !closed);
          props.onChoose(step);
        }}
        onDblClick={({ target }) => {
          if (!(target as Element).closest(".step-fold")) props.onActivate(step);
        }}
      >
        <span class="name-cell">
          <span class="step-fold" style={{ marginLeft: `min(${step.depth * INDENT_PX}px, 45%)` }}>
            {hasChildren && <Icon name={closed ? "right" : "down"} />}
          </span>
          <StepName step={step} />
          <StepBadges step={step} />
        </span>
        <span class="step-duration">
          {step.duration_ns > 0 ? formatDuration(step.duration_ns) : step.kind.replace("_", "-")}
        </span>
        <span class="waterfall-track">
          {endMark}
          <StepBar step={step} view={view} />
          <PathPieces
            pieces={piecesOf(segments, index, closed ? ends[index] : index + 1, view)}
            axisPx={sight.axisPx}
          />
        </span>
      </div>
    );
  };

  return (
    <div
      ref={scroller}
      class="waterfall"
      role="tree"
      aria-label="Waterfall"
      aria-activedescendant={`step-${chosen}`}
      tabIndex={0}
      onScroll={measure}
      onKeyDown={onKeyDown}
    >
      <div role="none" style={{ height: `${HEAD_PX + listed.length * ROW_PX}px` }}>
        <div class="waterfall-head" aria-hidden="true" style={{ height: `${HEAD_PX}px` }}>
          <span>{segments.length > 0 ? "Critical path" : "No critical path"}</span>
          <span class="step-duration">{delayNs !== null && formatDuration(delayNs)}</span>
          <div ref={axis} class="waterfall-track">
            {sight.axisPx > 0 && <Ticks view={view} startNs={startNs} widthPx={sight.axisPx} />}
            <PathPieces pieces={piecesOf(segments, 0, steps.length, view)} axisPx={0} />
          </div>
        </div>
        {listed.slice(firstRow, endRow).map(row)}
      </div>
    </div>
  );
}
