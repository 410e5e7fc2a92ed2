const PATHS = {
  down: "M4.5 6.5 8 10l3.5-3.5",
  left: "M9.5 4.5 6 8l3.5 3.5",
  right: "M6.5 4.5 10 8l-3.5 3.5",
  close: "m4.5 4.5 7 7m0-7-7 7",
  filter: "M2.5 4.5h11M4.5 8h7m-5 3.5h3",
  fit: "M2 3.5v9m12-9v9M4.5 8h7m-5-2-2 2 2 2m3-4 2 2-2 2",
  help: "M5.5 5.8a2.5 2.5 0 1 1 3.8 2.1C8.5 8.4 8 8.8 8 9.8m0 2.9v.1",
  moon: "M13.5 9.5a5.7 5.7 0 1 1-7-7 5 5 0 0 0 7 7Z",
  pin: "M5.5 2.5h5m-4.2 0v4L4 9.5h8l-2.3-3v-4M8 9.5V14",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Zm-1.2 3.3 3.2 3.2",
  sun: "M10.5 8a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0ZM8 1.5v1m0 11v1M1.5 8h1m11 0h1M3.4 3.4l.7.7m7.8 7.8.7.7m0-9.2-.7.7m-7.8 7.8-.7.7",
  warning: "M8 2.5 14 13H2ZM8 6.8v2.4m0 1.8v.1",
};

type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  /** The key that does the same. */
  hint?: string;
  onClick: () => void;
}

export function IconButton({ icon, label, hint, onClick }: IconButtonProps) {
  const title = hint ? `${label} (${hint})` : label;
  return (
    <button type="button" class="icon-button" aria-label={label} title={title} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
