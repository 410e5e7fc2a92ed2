import { zoneColor } from "../../colors";
import { ZoneName } from "../common/controls";
import { clipped } from "../common/text";
import type { TreeNode } from "./callTree";

/** Sampled functions are plain, so that the zones among them stand out. */
const FUNCTION_COLOR = "#ccd3df";

export function nodeColor({ path, name, role, module }: TreeNode): string {
  return module === undefined ? zoneColor(path, name, role) : FUNCTION_COLOR;
}

export function NodeName({ node }: { node: TreeNode }) {
  if (node.module === undefined) return <ZoneName zone={node} />;
  return (
    <span class="zone-name" title={clipped(node.name)}>
      <bdi class="function-name">{clipped(node.name)}</bdi>
      <bdi class="panel-dim">{clipped(node.module.replace(/^.*[/\\]/s, ""))}</bdi>
    </span>
  );
}
