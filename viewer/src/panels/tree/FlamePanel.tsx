import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { ZONE_TEXT } from "../../colors";
import { formatMean } from "../../format";
import { clipped, formatShare, shareOf } from "../common/text";
import { type Branch, flames, type Tree } from "./callTree";
import { NodeName, nodeColor } from "./NodeName";
import { TreeFrame } from "./TreeFrame";
import { formatWeight, shape } from "./treeView";

const ROW_PX = 20;
// About a pixel; narrower boxes appear on zooming in.
const NARROWEST_BOX = 0.0007;
const NARROWEST_TEXT = 0.015;

const pointed = signal<{ branch: Branch; tree: Tree } | null>(null);

/** Apart from the graph, so that pointing redraws only this. */
function Readout() {
  if (!pointed.value) return <span class="panel-dim">Click a box to zoom in on it.</span>;
  const { branch, tree } = pointed.value;
  const unit = `${tree.source === "zones" ? "call" : "sample"}${branch.count === 1 ? "" : "s"}`;
  return (
    <span class="flame-readout">
      <NodeName node={branch} />
      <b>{formatWeight(tree, branch.weight)}</b>
      <span>{formatShare(shareOf(branch.weight, tree.weight))}</span>
      <span class="panel-dim">
        {branch.count > 0
          ? `self ${formatWeight(tree, branch.self)}, ${formatMean(branch.count)} ${unit}`
          : "never ended, or began before the range"}
      </span>
    </span>
  );
}

function clearReadout() {
  pointed.value = null;
}

function Graph({ branches, tree }: { branches: Branch[]; tree: Tree }) {
  const whole = tree.weight;
  const [focusKey, setFocusKey] = useState<number | null>(null);
  useEffect(() => clearReadout, []);
  const focus = branches.find((branch) => branch.key === focusKey && branch.weight > 0);
  const boxes = flames(branches, whole, focus).filter((box) => box.width >= NARROWEST_BOX);
  const rows = 2 + boxes.reduce((deepest, box) => Math.max(deepest, box.branch.depth), 0);
  return (
    <div class="panel-scroll">
      <div
        class="flame"
        style={{ height: `${rows * ROW_PX}px`, color: ZONE_TEXT }}
        onPointerLeave={clearReadout}
      >
        <button type="button" class="flame-all" onClick={() => setFocusKey(null)}>
          {focus ? "Zoom out to all" : "All"} <small>{formatWeight(tree, whole)}</small>
        </button>
        {boxes.map(({ branch, left, width }) => {
          const point = () => {
            pointed.value = { branch, tree };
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
                background: nodeColor(branch),
              }}
              onClick={() => setFocusKey(branch === focus ? null : branch.key)}
              onPointerEnter={point}
              onFocus={point}
            >
              {width >= NARROWEST_TEXT && (
                <>
                  <bdi>{clipped(branch.name)}</bdi>{" "}
                  <small>{formatWeight(tree, branch.weight)}</small>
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
      {(branches, tree) => <Graph key={shape.value} branches={branches} tree={tree} />}
    </TreeFrame>
  );
}
