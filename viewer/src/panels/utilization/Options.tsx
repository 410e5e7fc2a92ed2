import type { ComponentChildren } from "preact";
import { formatDuration, formatSeconds, parseDuration } from "../../format";
import type { Setting } from "../../state/settings";
import { layout } from "../../state/view";
import { Choice, Text } from "../common/controls";
import { ThreadPicker } from "../common/scope";
import { counted } from "../common/text";
import { KINDS, type Kind, SOURCES, type Source, type Utilization } from "./answer";
import * as choice from "./choice";

const VIEWS = { system: "Whole system", "per-proc": "Per processor" };
const HELP = {
  view: "Whole system: the share of all processors or threads. Per processor: the worst single one, which a request may be stuck on.",
  percentiles:
    "What 99.9%, 99% and 95% of the windows of a size leave to the application at least.",
  bounded: "The worst window of this size or any larger one. Unlike the minimum, it never falls.",
  window: "The size whose worst windows and distribution are shown, such as 10ms.",
};

function Toggle(props: {
  isOn: boolean;
  help: string;
  color?: string;
  flip: () => void;
  children: ComponentChildren;
}) {
  return (
    <button
      type="button"
      class="panel-button utilization-toggle"
      aria-pressed={props.isOn}
      aria-description={props.help}
      data-help={props.help}
      style={{ "--swatch": `var(--${props.color ?? "accent"})` }}
      onClick={props.flip}
    >
      <i class="swatch" />
      {props.children}
    </button>
  );
}

function Flag({ title, help, flag }: { title: string; help: string; flag: Setting<boolean> }) {
  const flip = () => {
    flag.value = !flag.value;
  };
  return (
    <Toggle isOn={flag.value} help={help} flip={flip}>
      {title}
    </Toggle>
  );
}

function sourceHelp(source: Source, answer: Utilization | undefined): string {
  const { help } = SOURCES[source];
  const total = answer?.sources.find(({ name }) => name === source);
  if (!total || source === "zone") return help;
  if (total.count === 0) return `${help} None here.`;
  const [all, longest] = [total.total_ns, total.max_ns].map(formatDuration);
  return `${help} ${counted(total.count, "pause")} here, ${all} in all, the longest ${longest}.`;
}

function flipKind(kind: Kind): void {
  const others = choice.kinds.value.filter((other) => other !== kind);
  choice.kinds.value = choice.kinds.value.includes(kind) ? others : [...others, kind];
}

function chooseSize(input: HTMLInputElement): void {
  const sizeNs = parseDuration(input.value);
  if (sizeNs === null && input.value.trim() !== "") {
    input.setCustomValidity("Give a duration, such as 10ms.");
    input.reportValidity();
    return;
  }
  choice.windowNs.value = sizeNs;
}

/** `onHelp` gets the help of the option that is pointed at or focused, or null. */
export function Options(props: {
  answer: Utilization | undefined;
  sizeNs: number | null;
  onHelp: (help: string | null) => void;
}) {
  const { answer, sizeNs, onHelp } = props;
  const tell = ({ target }: Event) =>
    onHelp((target as Element).closest("[data-help]")?.getAttribute("data-help") ?? null);
  const size = sizeNs === null ? "" : formatSeconds(sizeNs);
  return (
    <div
      class="panel-tools utilization-tools"
      onPointerOver={tell}
      onFocusIn={tell}
      onPointerLeave={() => onHelp(null)}
      onFocusOut={() => onHelp(null)}
    >
      <fieldset aria-label="Sources">
        {(layout.value?.has_pauses ? KINDS : []).map((kind) => (
          <Toggle
            key={kind}
            isOn={choice.kinds.value.includes(kind)}
            help={sourceHelp(kind, answer)}
            color={SOURCES[kind].color}
            flip={() => flipKind(kind)}
          >
            {SOURCES[kind].title}
          </Toggle>
        ))}
        {choice.zones.value.map((name) => (
          <Toggle
            key={name}
            isOn
            help={sourceHelp("zone", answer)}
            color={SOURCES.zone.color}
            flip={() => {
              choice.zones.value = choice.zones.value.filter((other) => other !== name);
              onHelp(null);
            }}
          >
            <Text text={name} />
          </Toggle>
        ))}
      </fieldset>
      <div data-help={HELP.view}>
        <Choice label="View" options={VIEWS} setting={choice.view} />
      </div>
      <fieldset aria-label="Curves">
        <Flag title="Percentiles" help={HELP.percentiles} flag={choice.showsPercentiles} />
        <Flag title="Bounded" help={HELP.bounded} flag={choice.showsBounded} />
      </fieldset>
      <label data-help={HELP.window}>
        Window
        <input
          key={choice.windowNs.value}
          type="text"
          class="panel-input"
          placeholder={size}
          spellcheck={false}
          defaultValue={choice.windowNs.value === null ? "" : size}
          onInput={(event) => event.currentTarget.setCustomValidity("")}
          onChange={(event) => chooseSize(event.currentTarget)}
        />
      </label>
      <ThreadPicker />
    </div>
  );
}
