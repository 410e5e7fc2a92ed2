import { type ComponentChildren, Fragment } from "preact";
import { type Attribute, type Located, placeOf } from "../../api/item";
import { range, reveal } from "../../state/view";

/** Leaves out the facts that are empty. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, content]) => content)
        .map(([title, content]) => (
          <Fragment key={title}>
            <dt>{title}</dt>
            <dd>{content}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function CallStack({ frames }: { frames: { name: string; place?: string }[] }) {
  return (
    <section aria-label="Call stack" class="call-stack">
      <h3>Call stack</h3>
      <ol class="facts-code">
        {frames.map(({ name, place }, index) => (
          <li key={index} title={[name, place].join(" ")}>
            <bdi>{name}</bdi> <bdi class="panel-dim">{place}</bdi>
          </li>
        ))}
      </ol>
    </section>
  );
}

const isSublabel = ({ key }: Attribute) => /^sublabel( \d+)?$/.test(key);
const isStack = ({ key, value }: Attribute) => key === "stack" && typeof value === "string";

export function sublabelsOf(attributes: Attribute[]): string {
  return attributes
    .filter(isSublabel)
    .sort((a, b) => a.key.localeCompare(b.key, "en", { numeric: true }))
    .map(({ value }) => value)
    .join("\n");
}

/** With the call stack, if one is among them. Sublabels are shown with the facts. */
export function Attributes({ attributes = [] }: { attributes?: Attribute[] }) {
  const plain = attributes.filter((attribute) => !isSublabel(attribute) && !isStack(attribute));
  const stack = attributes.find(isStack);
  return (
    <>
      {plain.length > 0 && (
        <section aria-label="Attributes">
          <h3>Attributes</h3>
          <dl class="facts facts-code">
            {plain.map(({ key, value }, index) => (
              <Fragment key={index}>
                <dt>{key}</dt>
                <dd>{String(value)}</dd>
              </Fragment>
            ))}
          </dl>
        </section>
      )}
      {stack && (
        <CallStack
          frames={String(stack.value)
            .split("\n")
            .map((name) => ({ name }))}
        />
      )}
    </>
  );
}

export function ItemActions({ item, children }: { item: Located; children?: ComponentChildren }) {
  const selectRange = () => {
    range.value = { fromNs: item.start_ns, toNs: item.start_ns + Math.max(item.duration_ns, 1) };
  };
  return (
    <span class="details-actions">
      <button type="button" class="panel-button" onClick={() => reveal(placeOf(item))}>
        Zoom to it
      </button>
      <button type="button" class="panel-button" onClick={selectRange}>
        Select its range
      </button>
      {children}
    </span>
  );
}
