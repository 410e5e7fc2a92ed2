/** The pieces that the views of a group and of one transaction share. */

import type { ComponentChildren } from "preact";
import type { Warning } from "../api/layout";
import { type Breakdown, CATEGORIES, type Category, type Label } from "../api/transactions";
import { formatCount, formatDuration } from "../format";
import { Badge } from "../panels/common/controls";
import { type Part, SplitBar } from "../panels/common/SplitBar";
import { clipped, formatShare, fullName, type Named, shareOf } from "../panels/common/text";
import { WarningList } from "../panels/WarningsPanel";
import { CATEGORY_NOTES } from "./words";

/** A smaller part would be all border, and a bar of many such all stripes. */
const LEAST_DRAWN_SHARE = 0.003;

export function categoryColor(category: Category): string {
  return `var(--category-${category})`;
}

function breakdownParts(breakdown: Breakdown): (Part & { title: Category })[] {
  return CATEGORIES.filter((category) => breakdown[category] > 0).map((category) => ({
    title: category,
    color: categoryColor(category),
    ns: breakdown[category],
  }));
}

export function formatKnown(ns: number | null | undefined): string {
  return ns == null ? "–" : formatDuration(ns);
}

export function formatSigned(ns: number): string {
  return `${ns > 0 ? "+" : ""}${formatDuration(ns)}`;
}

export function titleOf(named: Named): string {
  return clipped(fullName(named)) || "(no name)";
}

function Swatch({ category }: { category: Category }) {
  return <i class="swatch" title={category} style={{ background: categoryColor(category) }} />;
}

/** With a category, it names a part of the path. */
export function StepName({ step, category }: { step: Label; category?: Category }) {
  const note = [clipped(step.service), category].filter(Boolean).join(" · ");
  return (
    <span class="zone-name" title={`${titleOf(step)}\n${note}`}>
      {category && <Swatch category={category} />}
      <bdi>{clipped(step.name) || "(no name)"}</bdi>
      <bdi class="panel-dim">{note}</bdi>
    </span>
  );
}

export function OutcomeBadge({ outcome }: { outcome: string }) {
  return <Badge kind={outcome.replace("_", " ")} />;
}

function sumNs(breakdown: Breakdown): number {
  return CATEGORIES.reduce((sum, category) => sum + breakdown[category], 0);
}

export function BreakdownBar({ breakdown }: { breakdown: Breakdown }) {
  const leastNs = LEAST_DRAWN_SHARE * sumNs(breakdown);
  return <SplitBar parts={breakdownParts(breakdown).filter(({ ns }) => ns >= leastNs)} />;
}

/** The bar, over the figures of all its categories. */
export function BreakdownFigure({ breakdown }: { breakdown: Breakdown }) {
  const parts = breakdownParts(breakdown);
  const wholeNs = sumNs(breakdown);
  return (
    <div class="breakdown">
      <BreakdownBar breakdown={breakdown} />
      <ul aria-label="Breakdown">
        {parts.map(({ title, ns }) => (
          <li key={title} title={CATEGORY_NOTES[title]}>
            <Swatch category={title} />
            {title} <b>{formatDuration(ns)}</b>{" "}
            <span class="panel-dim">{formatShare(shareOf(ns, wholeNs))}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** An answer's own warnings. The Warnings panel has only those of the capture. */
export function Caveats({ warnings }: { warnings: Warning[] }) {
  if (warnings.length === 0) return null;
  return (
    <details class="caveats">
      <summary>
        {warnings.length > 1 ? (
          <b>{warnings.length} warnings:</b>
        ) : (
          <b>{formatCount(warnings[0].count)} ×</b>
        )}{" "}
        {clipped(warnings[0].message)}
      </summary>
      <WarningList warnings={warnings} />
    </details>
  );
}

export function Card(props: { title: string; hint?: string; children: ComponentChildren }) {
  return (
    <section class="card" aria-label={props.title}>
      <h3>
        {props.title} <span>{props.hint}</span>
      </h3>
      {props.children}
    </section>
  );
}

/** A button inside a row, whose own click it does not set off. */
export function Link(props: { run: () => void; hint?: string; children: ComponentChildren }) {
  return (
    <button
      type="button"
      class="panel-link"
      title={props.hint}
      onClick={(event) => {
        event.stopPropagation();
        props.run();
      }}
    >
      {props.children}
    </button>
  );
}
