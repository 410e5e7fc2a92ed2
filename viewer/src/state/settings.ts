/** The choices made in panels. They are part of a link, under keys such as `stats.by`. */

import { computed, signal } from "@preact/signals";

export type Settings = Readonly<Record<string, string>>;

export interface Setting<T> {
  value: T;
}

/** Holds only what differs from its default. */
export const settings = signal<Settings>({});

/** `read` gets the link's text, which may be anything; `write` gives null for the default. */
export function setting<T>(
  key: `${string}.${string}`,
  read: (text: string | undefined) => T,
  write: (value: T) => string | null,
): Setting<T> {
  const text = computed<string | undefined>(() => settings.value[key]);
  const current = computed(() => read(text.value));
  return {
    get value() {
      return current.value;
    },
    set value(value) {
      const { [key]: _, ...others } = settings.peek();
      const written = write(value);
      settings.value = written === null ? others : { ...others, [key]: written };
    },
  };
}

export function textSetting(key: `${string}.${string}`): Setting<string> {
  return setting(
    key,
    (text) => text ?? "",
    (value) => value || null,
  );
}

/** One of `options`, or of its keys; the first is the default. */
export function choiceSetting<T extends string>(
  key: `${string}.${string}`,
  options: readonly T[] | Record<T, string>,
): Setting<T> {
  const choices = (Array.isArray(options) ? options : Object.keys(options)) as T[];
  return setting(
    key,
    (text) => choices.find((choice) => choice === text) ?? choices[0],
    (value) => (value === choices[0] ? null : value),
  );
}
