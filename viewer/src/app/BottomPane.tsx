import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";

/** Limits of the pane's height, in percent of the window's. */
const MIN_PERCENT = 4;
const MAX_PERCENT = 72;
const KEY_STEPS: Record<string, number> = { ArrowUp: 4, ArrowDown: -4 };

export function BottomPane({ children }: { children: ComponentChildren }) {
  const percent = useSignal(33);
  const resize = (wanted: number) => {
    percent.value = Math.min(Math.max(wanted, MIN_PERCENT), MAX_PERCENT);
  };
  return (
    <div
      class="bottom-pane"
      style={{ height: `${Math.round((percent.value * innerHeight) / 100)}px` }}
    >
      <hr
        class="splitter"
        tabIndex={0}
        aria-label="Resize the panels"
        aria-valuenow={Math.round(percent.value)}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) => {
          if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
          resize(100 * (1 - event.clientY / innerHeight));
        }}
        onKeyDown={(event) => {
          if (!(event.key in KEY_STEPS)) return;
          event.preventDefault();
          resize(percent.value + KEY_STEPS[event.key]);
        }}
      />
      {children}
    </div>
  );
}
