import type { Ref } from "preact";
import { zoneColor } from "../../colors";
import type { Setting } from "../../state/settings";
import { clipped, formatShare, fullName, type Named } from "./text";

export function Segmented<T extends string>(props: {
  label: string;
  options: Partial<Record<T, string>>;
  value: T;
  onChange: (value: T) => void;
}) {
  return (
    <fieldset class="panel-segmented" aria-label={props.label}>
      {(Object.keys(props.options) as T[]).map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === props.value}
          onClick={() => props.onChange(option)}
        >
          {props.options[option]}
        </button>
      ))}
    </fieldset>
  );
}

/** A `Segmented` that is bound to a setting. */
export function Choice<T extends string>(props: {
  label: string;
  options: Partial<Record<T, string>>;
  setting: Setting<T>;
}) {
  const choose = (value: T) => {
    props.setting.value = value;
  };
  return (
    <Segmented
      label={props.label}
      options={props.options}
      value={props.setting.value}
      onChange={choose}
    />
  );
}

export function TextBox(props: {
  label: string;
  placeholder: string;
  text: Setting<string>;
  invalid?: boolean;
  inputRef?: Ref<HTMLInputElement>;
  onEnter?: (backwards: boolean) => void;
}) {
  return (
    <input
      ref={props.inputRef ?? null}
      type="search"
      class="panel-input panel-textbox"
      aria-label={props.label}
      placeholder={props.placeholder}
      aria-invalid={props.invalid}
      spellcheck={false}
      value={props.text.value}
      onInput={(event) => {
        props.text.value = event.currentTarget.value;
      }}
      onKeyDown={(event) => {
        if (event.isComposing) return;
        if (event.key === "Enter") props.onEnter?.(event.shiftKey);
        if (event.key === "Escape") {
          // Hands the keys back to the timeline, and keeps the text.
          event.preventDefault();
          event.stopPropagation();
          event.currentTarget.blur();
        }
      }}
    />
  );
}

/** A zone's name in the colour that it has on the timeline. `label` replaces the name's text. */
export function ZoneName({ zone, label }: { zone: Named; label?: string }) {
  const text = clipped(label || zone.name);
  return (
    <span class="zone-name" title={clipped(fullName({ path: zone.path, name: text }))}>
      <i style={{ background: zoneColor(zone.path, zone.name, zone.role) }} />
      <bdi>{text || (zone.path ? "" : "(no name)")}</bdi>
      {zone.path && <bdi class={text ? "panel-dim" : ""}>{clipped(zone.path)}</bdi>}
      {zone.role && zone.role !== "work" && <Badge kind={zone.role} />}
    </span>
  );
}

export function ShareBar({ share }: { share: number }) {
  return (
    <span class="share-bar">
      <span>{formatShare(share)}</span>
      <i>
        <i style={{ width: `${100 * Math.min(Math.max(share, 0), 1)}%` }} />
      </i>
    </span>
  );
}

export function Badge({ kind }: { kind: string }) {
  return (
    <span class="panel-badge" data-kind={kind}>
      {kind}
    </span>
  );
}

export function Text({ text }: { text: string }) {
  return <bdi title={clipped(text)}>{clipped(text)}</bdi>;
}
