import type { FunctionComponent } from "preact";
import type { Lane } from "../api/layout";
import { frameSet } from "../frames/frameSet";
import { status } from "../state/capture";
import { captureNumber, layout, panel } from "../state/view";
import { traceId } from "../transactions/place";
import { WaterfallPanel } from "../transactions/single/TransactionView";
import { WATERFALL_PANEL } from "../transactions/single/timelineLinks";
import { LocksPanel } from "./activity/LocksPanel";
import { MemoryPanel } from "./activity/MemoryPanel";
import { ThreadsPanel } from "./activity/ThreadsPanel";
import { RangeChip } from "./common/scope";
import { DiffPanel } from "./DiffPanel";
import { DetailsPanel } from "./details/DetailsPanel";
import { LoopsPanel } from "./loops/LoopsPanel";
import { MessagesPanel } from "./MessagesPanel";
import { StatsPanel } from "./StatsPanel";
import { SearchPanel } from "./search/SearchPanel";
import { SqlPanel } from "./sql/SqlPanel";
import { TopPanel } from "./top/TopPanel";
import { FlamePanel } from "./tree/FlamePanel";
import { TreePanel } from "./tree/TreePanel";
import { zones as pauseZones } from "./utilization/choice";
import { UtilizationPanel } from "./utilization/UtilizationPanel";
import { WarningsPanel } from "./WarningsPanel";
import { WhyPanel } from "./why/WhyPanel";
import "./panels.css";
import "./common/controls.css";
import "./common/table.css";

interface Tab {
  id: string;
  title: string;
  Content: FunctionComponent;
  /** Without it, the tab is always there. */
  hasData?: () => boolean;
}

const hasLane = (matches: (lane: Lane) => boolean) => () => !!layout.value?.lanes.some(matches);

const WHY: Tab = { id: "why", title: "Why", Content: WhyPanel };
const STATS: Tab = { id: "stats", title: "Statistics", Content: StatsPanel };
const TABS: Tab[] = [
  { id: "details", title: "Details", Content: DetailsPanel },
  {
    id: WATERFALL_PANEL,
    title: "Waterfall",
    Content: WaterfallPanel,
    hasData: () => !!traceId.value,
  },
  WHY,
  STATS,
  {
    id: "top",
    title: "Live table",
    Content: TopPanel,
    hasData: hasLane((lane) => lane.kind === "frames" || !!lane.group || !!status.value?.live),
  },
  { id: "tree", title: "Call tree", Content: TreePanel },
  { id: "flame", title: "Flame graph", Content: FlamePanel },
  { id: "loops", title: "Loops", Content: LoopsPanel },
  {
    id: "locks",
    title: "Locks",
    Content: LocksPanel,
    hasData: hasLane((lane) => lane.kind === "locks"),
  },
  {
    id: "threads",
    title: "Threads",
    Content: ThreadsPanel,
    hasData: hasLane((lane) => lane.kind === "states"),
  },
  {
    id: "memory",
    title: "Memory",
    Content: MemoryPanel,
    hasData: hasLane((lane) => lane.plot_kind === "pool"),
  },
  {
    id: "utilization",
    title: "Utilization",
    Content: UtilizationPanel,
    hasData: () => !!layout.value?.has_pauses || pauseZones.value.length > 0,
  },
  { id: "diff", title: "Diff", Content: DiffPanel, hasData: () => !!status.value?.baseline },
  {
    id: "messages",
    title: "Messages",
    Content: MessagesPanel,
    hasData: hasLane((lane) => lane.kind === "messages"),
  },
  { id: "search", title: "Search", Content: SearchPanel },
  { id: "sql", title: "SQL", Content: SqlPanel },
  {
    id: "warnings",
    title: "Warnings",
    Content: WarningsPanel,
    hasData: () => !!layout.value?.warnings.length,
  },
];

export function Panels() {
  const open = TABS.find((tab) => tab.id === panel.value) ?? (frameSet.value ? WHY : STATS);
  const tabs = TABS.filter((tab) => tab === open || (tab.hasData?.() ?? true));
  const warnings = layout.value?.warnings.length ?? 0;

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.stopPropagation();
    const step = event.key === "ArrowLeft" ? -1 : 1;
    const next = tabs.at((tabs.indexOf(open) + step) % tabs.length) ?? open;
    panel.value = next.id;
    document.getElementById(`tab-${next.id}`)?.focus();
  }

  return (
    <div class="panels">
      <div class="panel-bar">
        <div role="tablist" aria-label="Panels" onKeyDown={onKeyDown}>
          {tabs.map((tab) => (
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
