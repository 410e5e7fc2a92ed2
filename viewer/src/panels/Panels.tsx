import type { FunctionComponent } from "preact";
import { captureNumber, layout, panel } from "../state/view";
import { RangeChip } from "./common/scope";
import { DetailsPanel } from "./details/DetailsPanel";
import { MessagesPanel } from "./MessagesPanel";
import { StatsPanel } from "./StatsPanel";
import { SearchPanel } from "./search/SearchPanel";
import { SqlPanel } from "./sql/SqlPanel";
import { FlamePanel } from "./tree/FlamePanel";
import { TreePanel } from "./tree/TreePanel";
import { WarningsPanel } from "./WarningsPanel";
import "./panels.css";
import "./common/controls.css";
import "./common/table.css";

interface Tab {
  id: string;
  title: string;
  Content: FunctionComponent;
}

const STATS: Tab = { id: "stats", title: "Statistics", Content: StatsPanel };
const TABS: Tab[] = [
  { id: "details", title: "Details", Content: DetailsPanel },
  STATS,
  { id: "tree", title: "Call tree", Content: TreePanel },
  { id: "flame", title: "Flame graph", Content: FlamePanel },
  { id: "messages", title: "Messages", Content: MessagesPanel },
  { id: "search", title: "Search", Content: SearchPanel },
  { id: "sql", title: "SQL", Content: SqlPanel },
  { id: "warnings", title: "Warnings", Content: WarningsPanel },
];

export function Panels() {
  const open = TABS.find((tab) => tab.id === panel.value) ?? STATS;
  const warnings = layout.value?.warnings.length ?? 0;

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.stopPropagation();
    const step = event.key === "ArrowLeft" ? -1 : 1;
    const next = TABS.at((TABS.indexOf(open) + step) % TABS.length) ?? open;
    panel.value = next.id;
    document.getElementById(`tab-${next.id}`)?.focus();
  }

  return (
    <div class="panels">
      <div class="panel-bar">
        <div role="tablist" aria-label="Panels" onKeyDown={onKeyDown}>
          {TABS.map((tab) => (
            <button
              key={tab.id}
              id={`tab-${tab.id}`}
              type="button"
              role="tab"
              aria-selected={tab === open}
              tabIndex={tab === open ? 0 : -1}
              onClick={() => {
                panel.value = tab.id;
              }}
            >
              {tab.title}
              {tab.id === "warnings" && warnings > 0 && <span class="tab-count">{warnings}</span>}
            </button>
          ))}
        </div>
        <RangeChip />
      </div>
      <div class="panel-content" role="tabpanel" aria-labelledby={`tab-${open.id}`}>
        <open.Content key={captureNumber.value} />
      </div>
    </div>
  );
}
