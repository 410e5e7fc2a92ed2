import { Fragment } from "preact";
import { formatCount } from "../../format";
import { Text } from "../../panels/common/controls";
import { Empty, Footer } from "../../panels/common/states";
import { clipped, counted } from "../../panels/common/text";
import { equality } from "../conditions";
import { addCondition } from "../place";
import type { SectionProps } from "./GroupView";

/** The commonest values of each attribute, to filter by. */
export function AttributeValues({ group: { attributes, sampled, measured } }: SectionProps) {
  if (attributes.length === 0) return <Empty title="No attributes were seen" />;
  return (
    <>
      <dl class="panel-scroll attribute-values" aria-label="Attributes">
        {attributes.map(({ key, distinct, values }) => (
          <Fragment key={key}>
            <dt>
              <Text text={key} />
            </dt>
            <dd class="step-chips">
              {values.map(({ value, count }, index) => (
                <button
                  key={index}
                  type="button"
                  title={`Keep only those with ${clipped(equality(key, value))}`}
                  onClick={() => addCondition(equality(key, value))}
                >
                  <bdi>{clipped(value) || '""'}</bdi> <small>×{formatCount(count)}</small>
                </button>
              ))}
              {distinct > values.length && <small>of {counted(distinct, "value")}</small>}
            </dd>
          </Fragment>
        ))}
      </dl>
      <Footer>
        Counted in {sampled < measured && "a sample of "}
        {counted(sampled, "transaction")}
      </Footer>
    </>
  );
}
