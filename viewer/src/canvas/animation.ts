type Task = (nowMs: number) => void;

const steps = new Set<Task>();
const draws = new Set<Task>();
let requested = false;

const measuring =
  typeof location !== "undefined" &&
  /[?#&]measure=1(?![^&#])/.test(location.search + location.hash);

function runAll(tasks: Set<Task>, nowMs: number): void {
  const due = [...tasks];
  tasks.clear();
  for (const task of due) task(nowMs);
}

function onFrame(nowMs: number): void {
  const start = performance.now();
  try {
    runAll(steps, nowMs);
    runAll(draws, nowMs);
  } finally {
    requested = false;
  }
  if (measuring) performance.measure("draw", { start });
  if (steps.size + draws.size > 0) request();
}

function request(): void {
  if (!requested) requestAnimationFrame(onFrame);
  requested = true;
}

/** Runs `step` in the next animation frame, before anything is drawn. */
export function requestStep(step: Task): void {
  steps.add(step);
  request();
}

/** Runs `draw` in the next animation frame, once however often it is asked for. */
export function requestDraw(draw: Task): void {
  draws.add(draw);
  request();
}
