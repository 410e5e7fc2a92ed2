import type { Role } from "./api/layout";

/** Text on any `zoneColor`, in both themes. */
export const ZONE_TEXT = "#161a22";

/** Hues of equal weight. Red is left out: it means over budget, or lost. */
const HUES = [255, 165, 70, 300, 205, 145, 45, 275, 185, 82, 335, 230];
const LIGHTNESSES = [0.82, 0.785, 0.75];
const CHROMA = 0.095;
const IDLE_COLOR = "#aab1bd";
const PAUSE_COLOR = "#f2a39e";

/** FNV-1a, mixed so that names which differ in their last letter differ in every bit. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  value = Math.imul(value ^ (value >>> 15), 0x85ebca6b);
  return (value ^ (value >>> 13)) >>> 0;
}

/** Oklch as sRGB hex, which a canvas parses and caches much faster than `oklch()`. */
function oklchToHex(lightness: number, chroma: number, hueDegrees: number): string {
  const a = chroma * Math.cos((hueDegrees * Math.PI) / 180);
  const b = chroma * Math.sin((hueDegrees * Math.PI) / 180);
  const l = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3;
  const m = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3;
  const s = (lightness - 0.0894841775 * a - 1.291485548 * b) ** 3;
  const channels = [
    4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
    -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
    -0.0041960863 * l - 0.7034186147 * m + 1.707614701 * s,
  ].map((linear) => {
    const encoded = linear < 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
    return Math.round(Math.min(Math.max(encoded, 0), 1) * 255);
  });
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/** Yellow turns muddy unless it is lighter than the other hues. */
function lift(hue: number): number {
  return 0.08 * Math.max(1 - Math.abs(hue - 100) / 70, 0);
}

const PALETTE = HUES.map((hue) =>
  LIGHTNESSES.flatMap((light) =>
    [-11, 0, 11].map((turn) => oklchToHex(light + lift(hue), CHROMA, hue + turn)),
  ),
);

/** The same in every capture. Zones of one path share a hue, and differ in shade. */
export function zoneColor(path: string, name: string, role: Role = "work"): string {
  if (role === "idle") return IDLE_COLOR;
  if (role === "pause") return PAUSE_COLOR;
  const shades = PALETTE[hash(path || name) % PALETTE.length];
  return shades[(hash(name) >>> 8) % shades.length];
}
