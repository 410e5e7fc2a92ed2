import { useState } from "preact/hooks";
import { errorText, post } from "../../api/client";
import { status } from "../../state/capture";
import type { Setting } from "../../state/settings";
import { clipped } from "../common/text";

export interface Group {
  name: string;
  category: string;
  is_enabled: boolean;
}

function Switch({ group, onError }: { group: Group; onError: (cause: string) => void }) {
  // The capture shows a switch about a second later.
  const [wanted, setWanted] = useState<boolean | null>(null);
  if (wanted === group.is_enabled) setWanted(null);
  const isOn = wanted ?? group.is_enabled;
  const toggle = () => {
    setWanted(!isOn);
    onError("");
    post("groups", { [isOn ? "disable" : "enable"]: group.name }).catch((error) => {
      setWanted(null);
      onError(errorText(error));
    });
  };
  return (
    <button
      type="button"
      role="switch"
      class="group-switch"
      aria-label={`Record ${clipped(group.name)}`}
      aria-checked={isOn}
      title={`Turn it ${isOn ? "off" : "on"} in the running program`}
      onClick={toggle}
    />
  );
}

/** Chooses the group that is shown and, while the program runs, those that are recorded. */
export function Groups({ groups, chosen }: { groups: Group[]; chosen: Setting<string> }) {
  const [error, setError] = useState("");
  const choice = (name: string) => (
    <button
      type="button"
      class="group-name"
      aria-pressed={chosen.value === name}
      onClick={() => {
        chosen.value = name;
      }}
    >
      {clipped(name) || "All groups"}
    </button>
  );
  return (
    <nav class="groups" aria-label="Groups">
      {error && <p role="alert">{error}</p>}
      <ul>
        <li>{choice("")}</li>
        {groups.map((group) => (
          <li key={group.name} title={clipped(group.category)}>
            {choice(group.name)}
            {status.value?.live ? (
              <Switch group={group} onError={setError} />
            ) : (
              !group.is_enabled && <span class="panel-dim">off</span>
            )}
          </li>
        ))}
      </ul>
    </nav>
  );
}
