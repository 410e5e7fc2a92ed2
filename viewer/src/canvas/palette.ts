/** The theme's colours, in a form that a canvas can use. */
export type Palette = ReturnType<typeof readPalette>;

function readPalette() {
  const style = getComputedStyle(document.documentElement);
  const read = (name: string) => style.getPropertyValue(`--${name}`).trim();
  return {
    isDark: document.documentElement.dataset.theme === "dark",
    bg: read("bg"),
    raised: read("bg-raised"),
    border: read("border"),
    grid: read("grid"),
    text: read("text"),
    dim: read("text-dim"),
    accent: read("accent"),
    error: read("error"),
    /** By lateness. */
    frames: [read("frame-good"), read("frame-late"), read("frame-very-late")],
    /** By severity. */
    messages: [read("text-dim"), read("accent"), read("frame-late"), read("error")],
    /** Running, preempted, sleeping, in a system call. */
    states: [read("running"), read("preempted"), read("sleeping"), read("syscall")],
    lockWait: read("lock-wait"),
    lockHold: read("lock-hold"),
    font: `450 11px ${read("font")}`,
  };
}

const palettes = new Map<string | undefined, Palette>();

export function currentPalette(): Palette {
  const { theme } = document.documentElement.dataset;
  const palette = palettes.get(theme) ?? readPalette();
  palettes.set(theme, palette);
  return palette;
}

/** "#rrggbb" as a transparent pixel of little-endian image data. */
export function packColor(hex: string): number {
  const rgb = Number.parseInt(hex.slice(1), 16);
  return ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

const FADED_BIT = 1 << 24;

/** Marks a packed colour as one that is drawn faintly. */
export function faded(color: number): number {
  return color | FADED_BIT;
}

export function isFaded(color: number): boolean {
  return (color & FADED_BIT) !== 0;
}
