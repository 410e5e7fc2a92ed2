import { type StateTimes, THREAD_STATES } from "../../api/item";
import { formatDuration } from "../../format";

export interface Part {
  title: string;
  color: string;
  ns: number;
}

/** A bar that is divided among its parts. */
export function SplitBar({ parts }: { parts: Part[] }) {
  const wholeNs = parts.reduce((sum, part) => sum + part.ns, 0);
  return (
    <span class="split-bar">
      {parts
        .filter((part) => part.ns > 0)
        .map(({ title, color, ns }) => (
          <i
            key={title}
            title={`${title}: ${formatDuration(ns)}`}
            style={{ width: `${(100 * ns) / wholeNs}%`, background: color }}
          />
        ))}
    </span>
  );
}

export function stateParts(times: StateTimes): Part[] {
  return THREAD_STATES.map((state) => ({
    title: state,
    color: `var(--${state})`,
    ns: times[`${state}_ns`],
  }));
}
