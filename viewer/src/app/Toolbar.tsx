import "./toolbar.css";
import { computed } from "@preact/signals";
import type { Layout } from "../api/layout";
import { formatDuration } from "../format";
import { follow, status } from "../state/capture";
import { hasTransactions, showPage, showsTransactions } from "../state/page";
import { fitCapture } from "../state/selection";
import { lengthOf } from "../state/span";
import { theme, toggleTheme } from "../state/theme";
import { durationNs, following, layout, panel, timeUnit, visible } from "../state/view";
import { helpIsOpen } from "./Help";
import { Icon, IconButton } from "./Icon";
import { openSearch } from "./keys";
import logo from "./logo.svg";

/** Rendered as a signal, so that zooming changes one text node and no component. */
const visibleLength = computed(() =>
  formatDuration(Math.min(lengthOf(visible.value), durationNs.value)),
);

function CaptureState({ capture }: { capture: Layout }) {
  const count = capture.warnings.length;
  return (
    <>
      {status.value?.live ? (
        <button
          type="button"
          class="toolbar-chip live"
          aria-pressed={following.value}
          title="The capture is still being recorded"
          onClick={() => {
            if (following.value) following.value = false;
            else follow();
          }}
        >
          {following.value ? "Following live" : "Follow live"}
        </button>
      ) : (
        !capture.complete && (
          <span class="toolbar-chip caution" title="The recording or its input was cut off">
            Incomplete
          </span>
        )
      )}
      {count > 0 && (
        <button
          type="button"
          class="toolbar-chip caution"
          onClick={() => {
            panel.value = "warnings";
          }}
        >
          <Icon name="warning" />
          {count} {count === 1 ? "warning" : "warnings"}
        </button>
      )}
    </>
  );
}

function UnitChoice({ hasCycles }: { hasCycles: boolean }) {
  const current = hasCycles ? timeUnit.value : "seconds";
  return (
    <div class="toolbar-choice unit-choice">
      {(["seconds", "cycles"] as const).map((unit) => (
        <button
          key={unit}
          type="button"
          aria-pressed={unit === current}
          disabled={unit === "cycles" && !hasCycles}
          title={
            hasCycles ? `Show times in ${unit}` : "This capture does not give its clock's rate"
          }
          onClick={() => {
            timeUnit.value = unit;
          }}
        >
          {unit === "seconds" ? "Seconds" : "Cycles"}
        </button>
      ))}
    </div>
  );
}

function PageChoice() {
  return (
    <nav class="toolbar-choice" aria-label="Pages">
      {(["Timeline", "Transactions"] as const).map((page) => (
        <button
          key={page}
          type="button"
          aria-pressed={(page === "Transactions") === showsTransactions.value}
          title="Switch between the pages (T)"
          onClick={() => showPage(page)}
        >
          {page}
        </button>
      ))}
    </nav>
  );
}

export function Toolbar() {
  const capture = layout.value;
  const isDark = theme.value === "dark";
  return (
    <header class="app-toolbar">
      <img src={logo} alt="" width="20" height="20" />
      <span class="brand">Tickline</span>
      <h1>{status.value?.name}</h1>
      {(hasTransactions.value || showsTransactions.value) && <PageChoice />}
      {capture && <CaptureState capture={capture} />}
      <span class="toolbar-space" />
      {capture && !showsTransactions.value && (
        <>
          <span class="toolbar-extent">
            <strong data-testid="visible-length">{visibleLength}</strong> of{" "}
            {formatDuration(capture.duration_ns)}
          </span>
          <IconButton icon="fit" label="Fit everything" hint="Shift+F" onClick={fitCapture} />
        </>
      )}
      {capture && <UnitChoice hasCycles={capture.counter_hz > 0} />}
      {capture && <IconButton icon="search" label="Find" hint="/" onClick={openSearch} />}
      <IconButton
        icon={isDark ? "sun" : "moon"}
        label={isDark ? "Light theme" : "Dark theme"}
        onClick={toggleTheme}
      />
      <IconButton
        icon="help"
        label="Help"
        hint="?"
        onClick={() => {
          helpIsOpen.value = true;
        }}
      />
    </header>
  );
}
