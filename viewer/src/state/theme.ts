import { effect, signal } from "@preact/signals";

const STORAGE_KEY = "tickline.theme";

export const theme = signal<"light" | "dark">("light");

/** Storage throws where the user has turned it off; the choice then lasts for the visit. */
function storage(): Storage | null {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

export function toggleTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  storage()?.setItem(STORAGE_KEY, theme.value);
}

/** Follows the system until the user chooses. */
export function applyTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const choose = () => {
    const chosen = storage()?.getItem(STORAGE_KEY);
    theme.value = (chosen ? chosen === "dark" : system.matches) ? "dark" : "light";
  };
  choose();
  system.addEventListener("change", choose);
  effect(() => {
    document.documentElement.dataset.theme = theme.value;
  });
}
