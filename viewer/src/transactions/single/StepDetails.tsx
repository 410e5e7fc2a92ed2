import { Fragment } from "preact";
import { CATEGORIES, type Step, type Transaction } from "../../api/transactions";
import { formatDuration } from "../../format";
import { Text, ZoneName } from "../../panels/common/controls";
import { clipped, fullName } from "../../panels/common/text";
import { Action } from "../../panels/common/ZoneActions";
import { Facts } from "../../panels/details/parts";
import { equality } from "../conditions";
import { formatSigned, Link, titleOf } from "../parts";
import { addCondition, chooseGroup, go } from "../place";
import { showStep, showZone } from "./timelineLinks";

/** Less is the rounding of a clock's fit. */
const LEAST_MOVE_NS = 1000;

/** Its own time on the critical path, by category. */
function pathText({ segments, steps }: Transaction, index: number): string {
  if (!steps[index].on_path) return segments.length > 0 ? "No: the delay did not wait for it" : "";
  const own = segments.filter(({ step }) => step === index);
  const parts = CATEGORIES.flatMap((category) => {
    const ns = own.reduce((sum, at) => sum + (at.category === category ? at.duration_ns : 0), 0);
    return ns > 0 ? `${formatDuration(ns)} ${category}` : [];
  });
  return parts.join(", ") || "With no time of its own";
}

function clockText({ kind, parent_id, clock_error_ns, start_ns, capture_start_ns }: Step): string {
  const movedNs = start_ns - capture_start_ns;
  return [
    clock_error_ns && `Within ±${formatDuration(clock_error_ns)} of its parent's`,
    clock_error_ns === null && kind === "serve" && parent_id && "Its error is not known",
    Math.abs(movedNs) >= LEAST_MOVE_NS &&
      `Drawn ${formatDuration(Math.abs(movedNs))} ${movedNs < 0 ? "earlier" : "later"} than on the timeline`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function StepDetails({ transaction, index }: { transaction: Transaction; index: number }) {
  const step = transaction.steps[index];
  const attributes = Object.entries(step.attributes);
  const keepOnly = (condition: string) =>
    go(() => {
      chooseGroup(fullName(transaction));
      addCondition(condition);
    });
  return (
    <aside class="step-details" aria-label="Step">
      <header>
        <h3>
          <Text text={titleOf(step)} />
        </h3>
        <Action title="Show on the timeline" hint="Enter" run={() => showStep(transaction, step)} />
      </header>
      <Facts
        facts={{
          Service: clipped(step.service),
          Thread: clipped(step.thread ?? ""),
          Kind: step.kind.replace("_", "-"),
          Start: formatSigned(step.start_ns - transaction.start_ns),
          Duration: `${step.finished ? "" : "at least "}${formatDuration(step.duration_ns)}`,
          "On the path": pathText(transaction, index),
          Clock: clockText(step),
          Parent: step.is_detached && "Not in the capture",
          "Step id": <code>{step.id}</code>,
        }}
      />
      {step.zones.length > 0 && (
        <section aria-label="Zones">
          <h3>Zones on its thread</h3>
          {step.zones.map((zone, at) => (
            <Link key={at} hint="Show it on the timeline" run={() => showZone(transaction, zone)}>
              <ZoneName zone={zone} /> <span>{formatDuration(zone.duration_ns)}</span>
            </Link>
          ))}
        </section>
      )}
      {attributes.length > 0 && (
        <section aria-label="Attributes">
          <h3>Attributes</h3>
          <dl class="facts facts-code">
            {attributes.map(([key, value]) => (
              <Fragment key={key}>
                <dt>
                  <Text text={key} />
                </dt>
                <dd>
                  <Link hint="Keep only those with it" run={() => keepOnly(equality(key, value))}>
                    <bdi>{clipped(String(value)) || '""'}</bdi>
                  </Link>
                </dd>
              </Fragment>
            ))}
          </dl>
        </section>
      )}
    </aside>
  );
}
