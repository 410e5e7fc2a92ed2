import { useEffect, useState } from "preact/hooks";
import { ZONE_TEXT } from "../../colors";
import { formatDuration } from "../../format";
import { culprits, type Extent, fitSpan } from "../../state/selection";
import { showing } from "../../state/span";
import { jumpTo, range, scrollTarget, selected, visible } from "../../state/view";
import { Footer } from "../common/states";
import { clipped, shareOf } from "../common/text";
import { Action } from "../common/ZoneActions";
import { CallStack } from "../details/parts";
import {
  type Cause,
  causeColor,
  causeExtent,
  culpritsOf,
  type Explanation,
  holderExtent,
  holderRole,
} from "./causes";

/** A narrower part of the bar has no room for words. */
const NARROWEST_TEXT = 0.05;

/** Brings it into sight without selecting it, which would change the question. */
function show(extent: Extent): void {
  scrollTarget.value = { ...extent };
  jumpTo(showing(visible.value, extent));
}

interface Choosing {
  chosen: Cause | undefined;
  choose: (cause: Cause) => void;
}

/** The whole duration: what is typical, and then what each cause added. */
function ExcessBar({ answer, chosen, choose }: Choosing & { answer: Explanation }) {
  const { duration_ns: wholeNs, typical_ns, budget_ns, causes } = answer;
  const percent = (ns: number) => `${100 * shareOf(ns, wholeNs)}%`;
  return (
    <div class="excess">
      <div class="excess-bar">
        <span class="excess-typical" style={{ width: percent(Math.min(typical_ns, wholeNs)) }}>
          typical <small>{formatDuration(typical_ns)}</small>
        </span>
        {causes.map((cause, index) => (
          <button
            key={index}
            type="button"
            aria-label={clipped(cause.title)}
            aria-pressed={cause === chosen}
            title={`${clipped(cause.title)}: +${formatDuration(cause.excess_ns)}`}
            style={{
              width: percent(cause.excess_ns),
              background: causeColor(cause),
              color: ZONE_TEXT,
            }}
            onClick={() => choose(cause)}
          >
            {cause.excess_ns >= NARROWEST_TEXT * wholeNs && (
              <>
                {clipped(cause.title)} <small>+{formatDuration(cause.excess_ns)}</small>
              </>
            )}
          </button>
        ))}
      </div>
      {budget_ns < wholeNs && (
        <span
          class="excess-budget"
          style={{ left: percent(budget_ns) }}
          data-far={2 * budget_ns > wholeNs}
        >
          <span>budget {formatDuration(budget_ns)}</span>
        </span>
      )}
    </div>
  );
}

function Leads({ cause }: { cause: Cause }) {
  const leads = [
    ...cause.holders.map((holder, index) => ({
      text: `Show ${holder.thread}, ${holderRole(cause, index)}`,
      extent: holderExtent(holder),
    })),
    ...cause.waited_for.map((work) => ({
      text: `Show ${work.title} on ${work.thread}`,
      extent: causeExtent(work),
    })),
  ];
  return (
    <>
      {leads.map(({ text, extent }, index) => (
        <button key={index} type="button" class="panel-link" onClick={() => show(extent)}>
          {clipped(text)}
        </button>
      ))}
    </>
  );
}

function CauseRow({ cause, chosen, choose }: Choosing & { cause: Cause }) {
  return (
    <li aria-current={cause === chosen}>
      <button type="button" class="cause" onClick={() => choose(cause)}>
        <b>+{formatDuration(cause.excess_ns)}</b>
        <i class="swatch" style={{ background: causeColor(cause) }} />
        <bdi>{cause.text}</bdi>
      </button>
      <div class="cause-leads">
        <Leads cause={cause} />
      </div>
    </li>
  );
}

function showAllHitches(): void {
  selected.value = null;
  range.value = null;
}

/** Why one frame or zone took as long as it did. The chosen cause is marked on the timeline. */
export function Explained({
  answer,
  isBesideList,
}: {
  answer: Explanation;
  isBesideList?: boolean;
}) {
  const { causes, notes, start_ns: fromNs } = answer;
  const [chosenIndex, setChosenIndex] = useState(0);
  const chosen = causes.at(chosenIndex);
  const marks = chosen ? culpritsOf(chosen) : [];
  useEffect(() => {
    culprits.value = marks;
    if (marks[0]) scrollTarget.value = marks[0];
    return () => {
      if (culprits.peek() === marks) culprits.value = [];
    };
  }, [JSON.stringify(marks)]);

  const choose = (cause: Cause) => {
    setChosenIndex(causes.indexOf(cause));
    show(causeExtent(cause));
  };
  const fit = () => fitSpan({ fromNs, toNs: fromNs + answer.duration_ns });
  return (
    <>
      <header class="panel-tools details-header">
        <h2 class="why-summary" title={answer.summary}>
          {answer.summary}
        </h2>
        <span class="details-actions">
          <Action title="Zoom to it" hint="Show all of it" run={fit} />
          {!isBesideList && (
            <Action title="All hitches" hint="Clear the selection" run={showAllHitches} />
          )}
        </span>
      </header>
      <div class="panel-scroll why">
        <ExcessBar answer={answer} chosen={chosen} choose={choose} />
        <div class="why-columns">
          <ol class="causes" aria-label="Causes">
            {causes.map((cause, at) => (
              <CauseRow key={at} cause={cause} chosen={chosen} choose={choose} />
            ))}
          </ol>
          {(notes.length > 0 || chosen?.stack) && (
            <aside>
              {notes.length > 0 && <h3>Around it</h3>}
              {notes.map((note, at) => (
                <p key={at}>{note}</p>
              ))}
              {chosen?.stack && (
                <CallStack frames={chosen.stack.split("\n").map((name) => ({ name }))} />
              )}
            </aside>
          )}
        </div>
      </div>
      {!isBesideList && answer.warnings.length > 0 && (
        <Footer warnings={answer.warnings}>{null}</Footer>
      )}
    </>
  );
}
