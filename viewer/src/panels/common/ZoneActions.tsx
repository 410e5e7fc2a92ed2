import { showMatches } from "../search/searchView";
import { showCalls } from "../tree/treeView";
import type { Named } from "./text";

export function Action(props: { title: string; hint: string; run: () => void }) {
  return (
    <button
      type="button"
      class="panel-button"
      title={props.hint}
      onClick={(event) => {
        event.stopPropagation();
        props.run();
      }}
    >
      {props.title}
    </button>
  );
}

export function FindAction({ text }: { text: string }) {
  return <Action title="Find" hint="List every occurrence" run={() => showMatches(text)} />;
}

/** The ways from a zone to the other panels. */
export function ZoneActions(props: { zone: Named; label?: string; findable?: boolean }) {
  const { zone, label, findable = true } = props;
  return (
    <span class="zone-actions">
      <Action title="Callers" hint="Who calls this zone" run={() => showCalls("callers", zone)} />
      <Action title="Callees" hint="What this zone calls" run={() => showCalls("callees", zone)} />
      {findable && <FindAction text={label || zone.name} />}
    </span>
  );
}
