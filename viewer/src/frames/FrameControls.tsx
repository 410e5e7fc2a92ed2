import type { Lane } from "../api/layout";
import { IconButton } from "../app/Icon";
import { formatCount, formatDuration, formatSeconds, parseDuration } from "../format";
import { chosenBudgetNs } from "../state/view";
import { budgetOf, chooseFrameSet, frameSets, stepFrame } from "./frameSet";

function chooseBudget(input: HTMLInputElement): void {
  const budgetNs = parseDuration(input.value);
  if (budgetNs === null && input.value.trim() !== "") {
    input.setCustomValidity("Give a duration, such as 16.6ms.");
    input.reportValidity();
    return;
  }
  chosenBudgetNs.value = budgetNs;
  input.blur();
}

export function FrameControls({ set }: { set: Lane }) {
  const budget = formatSeconds(budgetOf(set));
  return (
    <>
      <div class="frame-line">
        <select
          aria-label="Frame set"
          value={set.id}
          onChange={({ currentTarget }) => {
            chooseFrameSet(currentTarget.value);
            currentTarget.blur();
          }}
        >
          {frameSets.value.map(({ id, name }) => (
            <option key={id} value={id}>
              {name || "Frames"}
            </option>
          ))}
        </select>
        <IconButton
          icon="left"
          label="Previous frame"
          hint="["
          onClick={() => stepFrame("previous")}
        />
        <IconButton icon="right" label="Next frame" hint="]" onClick={() => stepFrame("next")} />
      </div>
      <div class="frame-line frame-facts frame-summary">
        <span>{formatCount(set.count ?? 0)} frames</span>
        <span>median {formatDuration(set.median_ns ?? 0)}</span>
      </div>
      <label class="frame-line frame-facts">
        Budget
        <input
          type="text"
          title={set.budget_ns ? "Empty for the program's own" : "Empty for twice the median"}
          placeholder={budget}
          spellcheck={false}
          key={`${set.id} ${chosenBudgetNs.value}`}
          defaultValue={chosenBudgetNs.value === null ? "" : budget}
          onInput={(event) => event.currentTarget.setCustomValidity("")}
          onChange={(event) => chooseBudget(event.currentTarget)}
        />
      </label>
    </>
  );
}
