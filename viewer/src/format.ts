import type { PlotUnit } from "./api/layout";
import { layout, timeUnit } from "./state/view";

const COUNT = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const NUMBER = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 6 });
const UNIT_SIGNS: Partial<Record<PlotUnit, string>> = { bytes: " B", percent: "%", ns: " ns" };
const DURATION_UNITS = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9 };

export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** Three significant digits of a value below 1,000. */
function short(value: number): string {
  return value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

/** Clock cycles in a nanosecond, or 0 if times are shown in seconds. */
export function cyclesPerNs(): number {
  return timeUnit.value === "cycles" ? (layout.value?.counter_hz ?? 0) / 1e9 : 0;
}

function formatCycles(cycles: number): string {
  if (cycles < 99_999.5) return `${formatCount(cycles)} cyc`;
  if (cycles < 999.5e3) return `${short(cycles / 1e3)} kcyc`;
  if (cycles < 999.5e6) return `${short(cycles / 1e6)} Mcyc`;
  if (cycles < 999.5e9) return `${short(cycles / 1e9)} Gcyc`;
  return `${short(cycles / 1e12)} Tcyc`;
}

export function formatSeconds(ns: number): string {
  if (ns < 999.5) return `${Math.round(ns)} ns`;
  if (ns < 999.5e3) return `${short(ns / 1e3)} µs`;
  if (ns < 999.5e6) return `${short(ns / 1e6)} ms`;
  if (ns < 59.95e9) return `${short(ns / 1e9)} s`;
  const seconds = Math.round(ns / 1e9);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A length of time, to three digits, in the chosen unit. */
export function formatDuration(ns: number): string {
  if (ns < 0) return `−${formatDuration(-ns)}`;
  const rate = cyclesPerNs();
  return rate > 0 ? formatCycles(ns * rate) : formatSeconds(ns);
}

/** A moment of the capture, in the chosen unit. */
export function formatTime(ns: number): string {
  const rate = cyclesPerNs();
  return rate > 0 ? `${formatCount(ns * rate)} cyc` : formatClock(ns);
}

/** As in "1.250 000 020 s" or "1:02:03.250". */
export function formatClock(ns: number, decimals = 9): string {
  const whole = Math.round(Math.abs(ns));
  const sign = ns <= -0.5 ? "−" : "";
  const seconds = Math.floor(whole / 1e9);
  const digits = String(whole % 1e9)
    .padStart(9, "0")
    .slice(0, decimals);
  const fraction = digits && `.${digits.replace(/(\d{3})(?=\d)/g, "$1 ")}`;
  if (seconds < 60) return `${sign}${seconds}${fraction} s`;
  const two = (value: number) => String(value % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`;
  return `${sign}${head}:${two(seconds)}${fraction}`;
}

/** Reads "16.6ms"; a bare number is milliseconds. Null unless it is a positive duration. */
export function parseDuration(text: string): number | null {
  const match = /^\s*(\d+\.?\d*|\.\d+)\s*(ns|us|µs|ms|s)?\s*$/.exec(text);
  if (!match) return null;
  const unit = (match[2] ?? "ms") as keyof typeof DURATION_UNITS;
  return Math.round(Number(match[1]) * DURATION_UNITS[unit]) || null;
}

export function formatBytes(bytes: number): string {
  if (bytes < 0) return `−${formatBytes(-bytes)}`;
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  if (power === 0) return `${formatCount(bytes)} B`;
  return `${short(bytes / 1024 ** power)} ${"KMGT"[power - 1]}iB`;
}

/** As in "01:02:03.250". */
function formatTimecode(ns: number): string {
  const ms = Math.round(Math.abs(ns) / 1e6);
  const digits = (value: number, count: number) => String(Math.floor(value)).padStart(count, "0");
  const clock = [ms / 3600e3, (ms / 60e3) % 60, (ms / 1e3) % 60].map((part) => digits(part, 2));
  return `${ns < 0 ? "−" : ""}${clock.join(":")}.${digits(ms % 1e3, 3)}`;
}

/** A mean of counts, such as 0.25 or 1,204. */
export function formatMean(count: number): string {
  return Math.abs(count) >= 99.95 ? formatCount(count) : String(Number(count.toPrecision(3)));
}

export function formatPlotValue(value: number, unit: PlotUnit = "number"): string {
  if (!Number.isFinite(value)) return String(value);
  const size = Math.abs(value);
  if (size >= (unit === "hex" ? 2 ** 64 : 1e16) || (size > 0 && size < 1e-6)) {
    return `${Number(value.toPrecision(6)).toExponential()}${UNIT_SIGNS[unit] ?? ""}`;
  }
  switch (unit) {
    case "bytes":
      return formatBytes(value);
    case "hex":
      return `${value < 0 ? "−" : ""}0x${Math.round(Math.abs(value)).toString(16)}`;
    case "percent":
      return `${NUMBER.format(value)}%`;
    case "ns":
      return formatDuration(value);
    case "timecode":
      return formatTimecode(value);
    default:
      return Number.isSafeInteger(value) ? formatCount(value) : NUMBER.format(value);
  }
}
