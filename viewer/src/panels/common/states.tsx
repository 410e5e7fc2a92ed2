import type { ComponentChildren } from "preact";
import type { Params } from "../../api/client";
import type { Warning } from "../../api/layout";
import { panel } from "../../state/view";
import type { Report } from "./useReport";

export function Empty(props: { title: string; children?: ComponentChildren }) {
  return (
    <div class="panel-state">
      <strong>{props.title}</strong>
      {props.children && <p>{props.children}</p>}
    </div>
  );
}

/** A report's answer, or why there is none yet. `children` gets the parameters that it answers. */
export function Loaded<T>(props: {
  report: Report<T>;
  children: (data: T, params: Params) => ComponentChildren;
}) {
  const { answer, error, loading, retry } = props.report;
  return (
    <div class="panel-answer" aria-busy={loading}>
      {error !== null ? (
        <div class="panel-state panel-error" role="alert">
          <strong>That did not work</strong>
          <p>{error}</p>
          <button type="button" class="panel-button" onClick={retry}>
            Try again
          </button>
        </div>
      ) : answer ? (
        props.children(answer.data, answer.params)
      ) : (
        <div class="panel-state panel-loading">Loading…</div>
      )}
    </div>
  );
}

/** The line under a list: how much of it is shown, and what the capture lacks for it. */
export function Footer(props: {
  children: ComponentChildren;
  onMore?: () => void;
  warnings?: Warning[];
}) {
  const caveats = props.warnings?.map((warning) => warning.message) ?? [];
  return (
    <footer class="panel-footer">
      <span role="status">{props.children}</span>
      {props.onMore && (
        <button type="button" class="panel-link" onClick={props.onMore}>
          Show more
        </button>
      )}
      {caveats.length > 0 && (
        <button
          type="button"
          class="panel-link panel-caveats"
          title={caveats.join("\n")}
          onClick={() => {
            panel.value = "warnings";
          }}
        >
          {caveats.length === 1 ? caveats[0] : `${caveats.length} warnings apply to this answer`}
        </button>
      )}
    </footer>
  );
}
