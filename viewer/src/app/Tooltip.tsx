import "./tooltip.css";
import type { Point } from "../canvas/surface";

const OFFSET_PX = 14;
/** With less room than this beside or below the mouse, the tip goes to the other side. */
const ROOM_PX = { x: 400, y: 160 };

export interface Tip {
  title: string;
  subtitle?: string;
  color?: string;
  /** False stands for a fact that does not apply. */
  facts: ([name: string, value: string] | false)[];
}

export function Tooltip({ tip, over, at }: { tip: Tip; over: HTMLElement; at: Point }) {
  const box = over.getBoundingClientRect();
  const [x, y] = [box.left + at.x, box.top + at.y];
  const flipX = x > innerWidth - ROOM_PX.x && x > innerWidth / 2;
  const flipY = y > innerHeight - ROOM_PX.y;
  const style = {
    [flipX ? "right" : "left"]: `${Math.round(flipX ? innerWidth - x : x) + OFFSET_PX}px`,
    [flipY ? "bottom" : "top"]: `${Math.round(flipY ? innerHeight - y : y) + OFFSET_PX}px`,
  };
  return (
    <div class="tip" role="tooltip" style={style}>
      <div class="tip-title">
        {tip.color && <span class="tip-color" style={{ background: tip.color }} />}
        <strong>{tip.title}</strong>
        <span class="tip-subtitle">{tip.subtitle}</span>
      </div>
      <dl>
        {tip.facts.map(
          (fact) =>
            fact && (
              <div key={fact[0]}>
                <dt>{fact[0]}</dt>
                <dd>{fact[1]}</dd>
              </div>
            ),
        )}
      </dl>
    </div>
  );
}
