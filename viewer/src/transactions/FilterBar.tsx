import type { ComponentChildren } from "preact";
import { type AttributeSpread, OUTCOMES } from "../api/transactions";
import { RangeChip } from "../panels/common/scope";
import { clipped } from "../panels/common/text";
import { range } from "../state/view";
import { equality, parseTraceId } from "./conditions";
import { Link } from "./parts";
import {
  addCondition,
  commonPathId,
  conditions,
  go,
  openTransaction,
  outcome,
  shapeId,
} from "./place";

const MOST_SUGGESTIONS = 300;
const LONGEST_SUGGESTION = 100;

/** A box that empties once `take` has acted on its text. `take` gives a complaint, or "". */
function EntryBox(props: {
  label: string;
  hint: string;
  placeholder: string;
  list?: string;
  take: (text: string) => string;
}) {
  return (
    <input
      type="text"
      class="panel-input entry-box"
      aria-label={props.label}
      title={props.hint}
      placeholder={props.placeholder}
      list={props.list}
      spellcheck={false}
      autocomplete="off"
      onInput={({ currentTarget }) => currentTarget.setCustomValidity("")}
      onKeyDown={({ key, isComposing, currentTarget: input }) => {
        if (key !== "Enter" || isComposing || input.value.trim() === "") return;
        input.setCustomValidity(props.take(input.value.trim()));
        if (input.reportValidity()) input.value = "";
      }}
    />
  );
}

export function TraceBox() {
  const take = (text: string) => {
    const id = parseTraceId(text);
    if (id) openTransaction(id);
    return id ? "" : "A trace id has up to 32 hexadecimal digits.";
  };
  return (
    <EntryBox
      label="Trace id"
      hint="A trace id, or a traceparent header"
      placeholder="Look up a trace id"
      take={take}
    />
  );
}

export function Chip({ text, remove }: { text: string; remove: () => void }) {
  return (
    <span class="filter-chip" title={clipped(text)}>
      <bdi>{clipped(text)}</bdi>
      <button type="button" aria-label={`Remove ${clipped(text)}`} onClick={() => go(remove)}>
        ×
      </button>
    </span>
  );
}

export function ClearFilters() {
  const clear = () => {
    conditions.value = [];
    outcome.value = shapeId.value = commonPathId.value = "";
    range.value = null;
  };
  return <Link run={() => go(clear)}>Clear the filters</Link>;
}

export function FilterBar({
  attributes,
  children,
}: {
  attributes: AttributeSpread[];
  children: ComponentChildren;
}) {
  const suggestions = attributes
    .flatMap(({ key, values }) => values.map(({ value }) => equality(key, value)))
    .filter((condition) => condition.length <= LONGEST_SUGGESTION)
    .slice(0, MOST_SUGGESTIONS);
  return (
    <div class="panel-tools">
      <EntryBox
        label="Filter by attribute"
        hint="Of any step: key=value, key!=value, key>number, key (it has one) or !key"
        placeholder="Filter: key=value"
        list="conditions"
        take={(text) => {
          addCondition(text);
          return "";
        }}
      />
      <datalist id="conditions">
        {suggestions.map((condition, index) => (
          <option key={index} value={condition} />
        ))}
      </datalist>
      <select
        class="panel-input"
        aria-label="Outcome"
        title="All are counted. This chooses whose times are shown, and which are listed"
        value={outcome.value}
        onChange={({ currentTarget }) => {
          outcome.value = currentTarget.value as typeof outcome.value;
        }}
      >
        <option value="">Times of the completed</option>
        <option value="any">Times of any outcome</option>
        {OUTCOMES.map((word) => (
          <option key={word} value={word}>
            Only {word.replace("no_update", "without an update")}
          </option>
        ))}
      </select>
      {conditions.value.map((condition) => (
        <Chip
          key={condition}
          text={condition}
          remove={() => {
            conditions.value = conditions.value.filter((other) => other !== condition);
          }}
        />
      ))}
      {children}
      <RangeChip />
      <TraceBox />
    </div>
  );
}
