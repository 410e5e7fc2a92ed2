import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { ZONE_TEXT, zoneColor } from "../../colors";
import { formatDuration } from "../../format";
import { ZoneName } from "../common/controls";
import { clipped, counted, formatShare, shareOf } from "../common/text";
import { type Branch, flames } from "./callTree";
import { TreeFrame } from "./TreeFrame";
import { shape } from "./treeView";

const ROW_PX = 20;
// About a pixel; narrower boxes appear on zooming in.
const NARROWEST_BOX = 0.0007;
const NARROWEST_TEXT = 0.015;

const pointed = signal<{ branch: Branch; wholeNs: number } | null>(null);

/** Apart from the graph, so that pointing redraws only this. */
function Readout() {
  if (!pointed.value) return <span class="panel-dim">Click a box to zoom in on it.</span>;
  const { branch, wholeNs } = pointed.value;
  return (
    <span class="flame-readout">
      <ZoneName zone={branch} />
      <b>{formatDuration(branch.weight_ns)}</b>
      <span>{formatShare(shareOf(branch.weight_ns, wholeNs))}</span>
      <span class="panel-dim">
        {branch.count > 0
          ? `self ${formatDuration(branch.self_ns)}, ${counted(branch.count, "call")}`
          : "never ended, or began before the range"}
      </span>
    </span>
  );
}

function clearReadout() {
  pointed.value = null;
}

function Graph({ branches, wholeNs }: { branches: Branch[]; wholeNs: number }) {
  const [focusKey, setFocusKey] = useState<number | null>(null);
  useEffect(() => clearReadout, []);
  const focus = branches.find((branch) => branch.key === focusKey && branch.weight_ns > 0);
  const boxes = flames(branches, wholeNs, focus).filter((box) => box.width >= NARROWEST_BOX);
  const rows = 2 + boxes.reduce((deepest, box) => Math.max(deepest, box.branch.depth), 0);
  return (
    <div class="panel-scroll">
      <div
        class="flame"
        style={{ height: `${rows * ROW_PX}px`, color: ZONE_TEXT }}
        onPointerLeave={clearReadout}
      >
        <button type="button" class="flame-all" onClick={() => setFocusKey(null)}>
          {focus ? "Zoom out to all" : "All"} <small>{formatDuration(wholeNs)}</small>
        </button>
        {boxes.map(({ branch, left, width }) => {
          const point = () => {
            pointed.value = { branch, wholeNs };
          };
          return (
            <button
              key={branch.key}
              type="button"
              class={focus && branch.depth < focus.depth ? "flame-caller" : undefined}
              aria-label={clipped(branch.name)}
              style={{
                top: `${(branch.depth + 1) * ROW_PX}px`,
                left: `${100 * left}%`,
                width: `${100 * width}%`,
                background: zoneColor(branch.path, branch.name),
              }}
              onClick={() => setFocusKey(branch === focus ? null : branch.key)}
              onPointerEnter={point}
              onFocus={point}
            >
              {width >= NARROWEST_TEXT && (
                <>
                  <bdi>{clipped(branch.name)}</bdi>{" "}
                  <small>{formatDuration(branch.weight_ns)}</small>
                </>
              )}
            </button>
          );
        })}
      </div>
    </div>
  );
}

export function FlamePanel() {
  return (
    <TreeFrame tools={<Readout />}>
      {(branches, wholeNs) => <Graph key={shape.value} branches={branches} wholeNs={wholeNs} />}
    </TreeFrame>
  );
}
