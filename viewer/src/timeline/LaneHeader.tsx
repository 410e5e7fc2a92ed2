import type { Signal } from "@preact/signals";
import { Icon } from "../app/Icon";
import { collapsed, pinned } from "../state/view";
import { lineage } from "./bands";
import type { Placed } from "./viewport";

const INDENT_PX = 12;
const TITLE_PX = 24;

function toggle(ids: Signal<readonly string[]>, id: string): void {
  ids.value = ids.value.includes(id)
    ? ids.value.filter((other) => other !== id)
    : [...ids.value, id];
}

export function LaneHeader({ placed: { band, y, clipTop } }: { placed: Placed }) {
  const { id, title, note, lane, parent, strips, isProcess } = band.branch;
  const kind = isProcess || !parent ? "process" : (lane?.kind ?? (strips ? "zones" : "path"));
  const isPinned = pinned.value.includes(id);
  const height = y + band.height - clipTop;
  const names = lineage(band.branch).map((branch) => branch.title);
  const label = (
    <>
      <span class="lane-title">{title}</span>
      <span class="lane-note">{isPinned && parent ? parent.title : note}</span>
    </>
  );
  return (
    <li
      class={`lane-header ${kind}`}
      data-lane={id}
      title={names.reverse().join(" › ")}
      style={{ top: `${clipTop}px`, height: `${height}px` }}
    >
      {/* The name of a tall lane stays in sight until the lane's end pushes it out. */}
      <div
        class="lane-line"
        style={{
          marginTop: `${Math.min(height - TITLE_PX, 0)}px`,
          paddingLeft: `${6 + band.depth * INDENT_PX}px`,
        }}
      >
        {band.collapsible ? (
          <button
            type="button"
            class="lane-name"
            aria-expanded={!band.collapsed}
            onClick={() => toggle(collapsed, id)}
          >
            <Icon name={band.collapsed ? "right" : "down"} />
            {label}
          </button>
        ) : (
          <span class="lane-name leaf">{label}</span>
        )}
        <button
          type="button"
          class="icon-button lane-pin"
          aria-label={`Pin ${title}`}
          aria-pressed={isPinned}
          title={isPinned ? "Unpin" : "Pin to the top"}
          onClick={() => toggle(pinned, id)}
        >
          <Icon name="pin" />
        </button>
      </div>
    </li>
  );
}
