/** The two ways to divide a group: by its critical paths, and by its shapes. */

import type { ComponentChildren } from "preact";
import type { Cluster, CommonPath, Label, Shape } from "../../api/transactions";
import { formatCount, formatDuration } from "../../format";
import { ShareBar } from "../../panels/common/controls";
import { Footer } from "../../panels/common/states";
import { clipped, counted, fullName, shareOf, shownOf } from "../../panels/common/text";
import { Action } from "../../panels/common/ZoneActions";
import type { Setting } from "../../state/settings";
import { titleOf } from "../parts";
import { commonPathId, go, groupName, openTransaction, section, shapeId } from "../place";
import type { SectionProps } from "./GroupView";
import { NothingMeasured } from "./Overview";

const MOST_STEPS = 40;
/** A step that takes this much of a path stands out. */
const LARGE_SHARE = 0.2;

function Clusters<C extends Cluster>(
  props: SectionProps & {
    noun: string;
    clusters: C[];
    total: number;
    filter: Setting<string>;
    children: (cluster: C) => ComponentChildren;
  },
) {
  const { clusters, total, noun } = props;
  if (clusters.length === 0) return <NothingMeasured />;
  const keepOnly = (id: string) =>
    go(() => {
      groupName.value = fullName(props.group);
      props.filter.value = id;
      section.value = "overview";
    });
  return (
    <>
      <ol class="panel-scroll clusters" aria-label={`${noun}s`}>
        {clusters.map((cluster) => (
          <li key={cluster.id}>
            <div class="cluster-figures">
              <ShareBar share={cluster.share} />
              <span>{counted(cluster.count, "transaction")}</span>
              <span>
                median <b>{formatDuration(cluster.p50_ns)}</b>
              </span>
              <span>
                p90 <b>{formatDuration(cluster.p90_ns)}</b>
              </span>
              <span>
                p99 <b>{formatDuration(cluster.p99_ns)}</b>
              </span>
              <span class="details-actions">
                <Action
                  title="Example"
                  hint="The waterfall of a median one"
                  run={() => openTransaction(cluster.trace_id, cluster.root_id)}
                />
                <Action
                  title="Only these"
                  hint={`Narrow the group to this ${noun}`}
                  run={() => keepOnly(cluster.id)}
                />
              </span>
            </div>
            {props.children(cluster)}
          </li>
        ))}
      </ol>
      <Footer onMore={clusters.length < total ? props.showMore : undefined}>
        {shownOf(clusters.length, total, noun)}
      </Footer>
    </>
  );
}

function MoreSteps({ total }: { total: number }) {
  return total > MOST_STEPS ? <span>and {formatCount(total - MOST_STEPS)} more</span> : null;
}

/** With its service, where the name alone would not tell it from another of `steps`. */
function ChipName({ step, steps }: { step: Label; steps: Label[] }) {
  const isAmbiguous = steps.some(
    ({ name, service }) => name === step.name && service !== step.service,
  );
  return (
    <bdi>
      {clipped(step.name) || "(no name)"}
      {isAmbiguous && <span class="panel-dim"> {clipped(step.service)}</span>}
    </bdi>
  );
}

function PathSteps({ steps }: CommonPath) {
  const wholeNs = steps.reduce((sum, step) => sum + step.mean_ns, 0);
  return (
    <div class="step-chips" data-ordered>
      {steps.slice(0, MOST_STEPS).map((step, index) => (
        <span
          key={index}
          title={`${titleOf(step)} in ${clipped(step.service)}`}
          data-large={shareOf(step.mean_ns, wholeNs) >= LARGE_SHARE}
        >
          <ChipName step={step} steps={steps} /> <small>{formatDuration(step.mean_ns)}</small>
        </span>
      ))}
      <MoreSteps total={steps.length} />
    </div>
  );
}

function ShapeSteps({ shape, isCommonest }: { shape: Shape; isCommonest: boolean }) {
  const { steps, text, step_count, outliers } = shape;
  const facts = [counted(step_count, "step"), outliers > 0 && counted(outliers, "outlier")];
  return (
    <>
      <p>
        <bdi class="shape-difference">{isCommonest ? "The commonest" : clipped(text)}</bdi>{" "}
        {facts.filter(Boolean).join(", ")}
      </p>
      <div class="step-chips">
        {steps.slice(0, MOST_STEPS).map((step, index) => (
          <span key={index} title={`${titleOf(step)} in ${clipped(step.service)}`}>
            <ChipName step={step} steps={steps} />
            {step.count > 1 && <small> ×{formatCount(step.count)}</small>}
          </span>
        ))}
        <MoreSteps total={steps.length} />
      </div>
    </>
  );
}

export function CommonPaths(props: SectionProps) {
  const { common_paths: paths, total_common_paths: total } = props.group;
  return (
    <Clusters {...props} noun="critical path" clusters={paths} total={total} filter={commonPathId}>
      {(path) => <PathSteps {...path} />}
    </Clusters>
  );
}

export function Shapes(props: SectionProps) {
  const { shapes, total_shapes: total } = props.group;
  return (
    <Clusters {...props} noun="shape" clusters={shapes} total={total} filter={shapeId}>
      {(shape) => <ShapeSteps shape={shape} isCommonest={shape === shapes[0]} />}
    </Clusters>
  );
}
