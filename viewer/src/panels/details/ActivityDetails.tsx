/** The details of what a thread does besides its zones. */

import {
  type LockItem,
  type LockUse,
  placeOfLockUse,
  type SampleItem,
  type StateItem,
} from "../../api/item";
import { stateWords } from "../../api/states";
import { formatCount, formatDuration, formatTime } from "../../format";
import { layout, reveal } from "../../state/view";
import { Badge } from "../common/controls";
import { clipped, sourceLocation } from "../common/text";
import { CallStack, Facts, ItemActions } from "./parts";

const ACTIONS = {
  wait: "Waits for",
  failed_wait: "Fails to get",
  timed_out_wait: "Times out on",
  hold: "Holds",
  notify: "Notifies",
};

export function StateDetails({ item }: { item: StateItem }) {
  const words = stateWords(layout.value?.lanes.find(({ id }) => id === item.lane));
  const [title, meaning] = words.states[item.state] ?? [item.state, ""];
  return (
    <>
      <header class="panel-tools details-header">
        <i class="swatch" style={{ background: `var(--${item.state})` }} />
        <h2>{title}</h2>
        <span class="panel-dim">{meaning}</span>
        <ItemActions item={item} />
      </header>
      <div class="panel-scroll details">
        <Facts
          facts={{
            Duration: formatDuration(item.duration_ns),
            Start: formatTime(item.start_ns),
            Thread: item.thread,
            [item.state === "running" ? words.runsOn : words.hasLeft]: String(item.core),
          }}
        />
      </div>
    </>
  );
}

function factsOf(use: LockUse) {
  return {
    Thread: use.thread,
    In: use.zones.map((zone) => clipped(zone.name)).join(" › "),
    Duration: `${use.finished ? "" : "at least "}${formatDuration(use.duration_ns)}`,
    Start: formatTime(use.start_ns),
    Shared: use.is_shared && "yes",
  };
}

function Holder({ item: { holder, lock } }: { item: LockItem }) {
  const title = lock.is_condition ? "Notified by" : "Held by";
  if (!holder) return <Facts facts={{ [title]: "not recorded" }} />;
  const overlap = !lock.is_condition && formatDuration(holder.overlap_ns);
  return (
    <section aria-label={title}>
      <h3>
        {title}{" "}
        <button type="button" class="panel-link" onClick={() => reveal(placeOfLockUse(holder))}>
          {clipped(holder.thread)}
        </button>
      </h3>
      <Facts facts={{ ...factsOf(holder), Thread: null, "During the wait": overlap }} />
    </section>
  );
}

export function LockDetails({ item }: { item: LockItem }) {
  const { lock, action } = item;
  return (
    <>
      <header class="panel-tools details-header">
        <h2>
          {ACTIONS[action]} <bdi>{clipped(lock.name)}</bdi>
        </h2>
        <Badge kind={lock.is_condition ? "condition" : "lock"} />
        {!item.finished && <Badge kind="unfinished" />}
        <ItemActions item={item} />
      </header>
      <div class="panel-scroll details">
        <Facts facts={{ ...factsOf(item), Path: lock.path, Address: lock.address }} />
        {action !== "hold" && action !== "notify" && <Holder item={item} />}
      </div>
    </>
  );
}

export function SampleDetails({ item }: { item: SampleItem }) {
  const frames = item.stack.map(({ function: name, module, file, line }) => ({
    name,
    place: sourceLocation(file, line) || module,
  }));
  return (
    <>
      <header class="panel-tools details-header">
        <h2>{item.row === 0 ? "Call-stack sample" : "Page fault sample"}</h2>
      </header>
      <div class="panel-scroll details">
        <Facts
          facts={{
            Time: formatTime(item.start_ns),
            Thread: item.thread,
            "Stands for": item.cpu_ns > 0 && `${formatDuration(item.cpu_ns)} of running`,
            "Page faults": item.page_faults > 0 && formatCount(item.page_faults),
          }}
        />
        <CallStack frames={frames} />
      </div>
    </>
  );
}
