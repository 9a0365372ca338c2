const WIDTH = 20;
const HEIGHT = 10;
const TURNS: Record<string, [number, number]> = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

function ahead(heading: string): number {
  const [dx, dy] = TURNS[heading];
  const head: number = state.body[0];
  return ((Math.floor(head / WIDTH) + dy + HEIGHT) % HEIGHT) * WIDTH + (((head % WIDTH) + dx + WIDTH) % WIDTH);
}

function restart(): void {
  Object.assign(state, { body: [105, 104, 103], heading: "right", food: 110, phase: "ready" });
}

function play(phase: "playing" | "paused" | "over"): void {
  state.phase = phase;
  ui.every(phase === "playing" ? 125 : 0);
}

function advance(): void {
  const next = ahead(state.heading);
  if (state.body.slice(0, -1).includes(next)) return play("over");
  state.body.unshift(next);
  if (next !== state.food) return state.body.pop();
  const free = [...Array(WIDTH * HEIGHT).keys()].filter(cell => !state.body.includes(cell));
  state.food = free[Math.floor(Math.random() * free.length)];
}

restart();

ui.css(`
  .field { display: grid; grid-template-columns: repeat(${WIDTH}, 16px); grid-auto-rows: 16px }
  .field > div { background: #343a40 }
  .field > .snake { background: var(--ok) }
  .field > .food { background: var(--bad) }
`);

const HINTS = { ready: "Arrows start", playing: "Space pauses", paused: "Paused", over: "Game over; arrows restart" };

ui.mount({
  describe() {
    const body = new Set<number>(state.body);
    const cells = Array.from({ length: WIDTH * HEIGHT }, (_, cell) =>
      el("div", { class: body.has(cell) ? "snake" : cell === state.food ? "food" : "" }));
    return col([
      text([span(`Score ${body.size - 3}  `, "strong"), span(HINTS[state.phase as keyof typeof HINTS], "muted")]),
      el("div", cells, { class: "field" }),
    ]);
  },
  onEvent(ev) {
    if (ev.type === "tick") advance();
    if (ev.type !== "key") return;
    if (ev.key === "space" && state.phase !== "over") play(state.phase === "playing" ? "paused" : "playing");
    if (!(ev.key in TURNS)) return;
    if (state.phase === "over") restart();
    if (ahead(ev.key) !== state.body[1]) state.heading = ev.key;
    play("playing");
  },
});
