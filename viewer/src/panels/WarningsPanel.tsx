import type { Warning } from "../api/layout";
import { formatCount } from "../format";
import { layout } from "../state/view";
import { Empty } from "./common/states";

export function WarningsPanel() {
  if (!layout.value) return <div class="panel-state panel-loading">Loading…</div>;
  const { warnings } = layout.value;
  if (warnings.length === 0) {
    return <Empty title="No warnings">Nothing was dropped, skipped or left unfinished.</Empty>;
  }
  return <WarningList warnings={warnings} />;
}

export function WarningList({ warnings }: { warnings: Warning[] }) {
  return (
    <ul class="panel-scroll warning-list">
      {warnings.map((warning, index) => (
        <li key={index}>
          <b>{formatCount(warning.count)}</b>
          <span>{warning.message}</span>
          <code>{warning.code}</code>
        </li>
      ))}
    </ul>
  );
}
