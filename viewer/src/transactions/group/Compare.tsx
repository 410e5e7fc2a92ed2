/** Chooses what to compare: two values of an attribute, or the baseline and this capture. */

import { useState } from "preact/hooks";
import type { Warning } from "../../api/layout";
import type { AttributeSpread, GroupDiff } from "../../api/transactions";
import { formatCount } from "../../format";
import { CheckedBox } from "../../panels/common/CheckedBox";
import { useRowLimit } from "../../panels/common/rowLimit";
import { rangeParams } from "../../panels/common/scope";
import { Empty, Loaded } from "../../panels/common/states";
import { clipped, fullName } from "../../panels/common/text";
import { useReport } from "../../panels/common/useReport";
import { status } from "../../state/capture";
import { type Setting, setting } from "../../state/settings";
import { equality } from "../conditions";
import { Caveats } from "../parts";
import { conditions, filterParams, go, outcome } from "../place";
import { Differences } from "./Differences";
import type { SectionProps } from "./GroupView";

/** Null for the default: keys and values may be empty. */
function optionalText(key: `transactions.${string}`): Setting<string | null> {
  return setting<string | null>(
    key,
    (text) => text ?? null,
    (text) => text,
  );
}

const chosenKey = optionalText("transactions.key");
const chosenValues = [optionalText("transactions.before"), optionalText("transactions.after")];

const SIDES = ["Before", "After"];
const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });
/** The index of the option that is not one of the values. */
const OTHER = -1;

function ValuePicker(props: {
  label: string;
  value: string;
  known: AttributeSpread["values"];
  choose: (value: string) => void;
}) {
  const [isTyping, setTyping] = useState(false);
  const index = props.known.findIndex(({ value }) => value === props.value);
  const showsBox = isTyping || index === OTHER;
  return (
    <>
      <select
        class="panel-input"
        aria-label={props.label}
        value={showsBox ? OTHER : index}
        onChange={({ currentTarget }) => {
          const picked = Number(currentTarget.value);
          setTyping(picked === OTHER);
          if (picked !== OTHER) props.choose(props.known[picked].value);
        }}
      >
        {props.known.map(({ value, count }, at) => (
          <option key={at} value={at}>
            {clipped(value)} ({formatCount(count)})
          </option>
        ))}
        <option value={OTHER}>Another value…</option>
      </select>
      {showsBox && (
        <CheckedBox
          label={`${props.label}, typed`}
          hint="A value of the attribute"
          placeholder="Value"
          text={props.value}
          accept={(text) => {
            props.choose(text);
            return true;
          }}
        />
      )}
    </>
  );
}

export function Compare({ group }: SectionProps) {
  const [limit, showMore] = useRowLimit();
  const baseline = status.value?.baseline;
  const varied = group.attributes.filter(({ values }) => values.length > 1);
  const usualKey = baseline ? undefined : (group.factors.at(0)?.key ?? varied.at(0)?.key);
  const key = chosenKey.value ?? usualKey;
  const keys = [...new Set([...varied.map((attribute) => attribute.key), key ?? []].flat())];
  const known = group.attributes.find((attribute) => attribute.key === key)?.values ?? [];
  const commonest = known.slice(0, 2).map(({ value }) => value);
  const usualValues = commonest.sort(NATURAL_ORDER.compare);
  const values = chosenValues.map((chosen, side) => chosen.value ?? usualValues[side] ?? "");
  const sides = key === undefined ? null : values.map((value) => equality(key, value));

  const params = sides
    ? { ...filterParams(), before: sides[0], after: sides[1], limit }
    : { ...rangeParams(), where: conditions.value, transactions: true, limit };
  const report = useReport<{ transactions: GroupDiff[]; warnings: Warning[] }>(
    sides ? "transactions" : "diff",
    sides || baseline ? params : null,
  );
  if (!sides && !baseline) {
    return (
      <Empty title="No attribute has two values here">
        To compare two captures, start <code>tickline view</code> with <code>--baseline</code>.
      </Empty>
    );
  }
  const choose = (newKey: string | undefined, newValues: (string | null)[]) =>
    go(() => {
      chosenKey.value = newKey ?? null;
      for (const [side, chosen] of chosenValues.entries()) chosen.value = newValues[side];
    });
  return (
    <>
      <div class="panel-tools compare-tools">
        <select
          class="panel-input"
          aria-label="Compare by"
          value={key === undefined ? OTHER : keys.indexOf(key)}
          onChange={({ currentTarget }) => choose(keys[Number(currentTarget.value)], [null, null])}
        >
          {baseline && <option value={OTHER}>Against {clipped(baseline)}</option>}
          {keys.map((option, index) => (
            <option key={option} value={index}>
              {clipped(option)}
            </option>
          ))}
        </select>
        {sides &&
          SIDES.map((label, side) => (
            <span key={`${label} ${key}`} class="name-cell">
              <span class="panel-dim">{side === 0 ? "from" : "to"}</span>
              <ValuePicker
                label={label}
                value={values[side]}
                known={known}
                choose={(value) => choose(key, values.with(side, value))}
              />
            </span>
          ))}
        {!sides && outcome.value && (
          <span class="panel-dim">Two captures are compared by their completed transactions.</span>
        )}
      </div>
      <Loaded report={report}>
        {({ transactions, warnings }, { before = "The baseline", after = "This capture" }) => (
          <>
            {/* Of two values, the page has told the rest. */}
            <Caveats warnings={warnings.filter(({ code }) => !sides || code === "no_match")} />
            <Differences
              diffs={transactions}
              chosen={fullName(group)}
              titles={[String(before), String(after)]}
              showMore={transactions.length >= limit ? showMore : undefined}
            />
          </>
        )}
      </Loaded>
    </>
  );
}
