const W = 22, H = 13
state.cells = Array(W * H).fill(0)
for (const [x, y] of [[2, 1], [3, 2], [1, 3], [2, 3], [3, 3], [15, 4], [16, 4], [17, 4]]) state.cells[y * W + x] = 1
state.gen = 0
state.running = false

ui.css(`
.board { display: grid; grid-template-columns: repeat(${W}, 3ch); }
.cell { text-align: center; color: #777777; cursor: pointer; }
.alive { background: var(--accent); color: #ffffff; }
`)

function step() {
  const old = state.cells
  state.cells = old.map((alive: number, i: number) => {
    const x = i % W, y = Math.floor(i / W)
    let near = -alive
    for (let dy = -1; dy <= 1; dy++) for (let dx = -1; dx <= 1; dx++) near += old[((y + dy + H) % H) * W + (x + dx + W) % W]
    return near === 3 || (alive && near === 2) ? 1 : 0
  })
  state.gen++
}

function run(on: boolean) {
  state.running = on
  ui.every(on ? 250 : 0)
}

ui.mount({
  describe: () => col([
    el("div", state.cells.map((alive: number, i: number) => el("div", alive ? "■" : "·", {class: alive ? "cell alive" : "cell", key: `c${i}`, actions: {click: "toggle"}})), {class: "board"}),
    text(`Generation ${state.gen}, ${state.cells.filter(Boolean).length} alive. Click a cell to flip it; the edges wrap.`, {tone: "muted"}),
    row([
      button("start", {text: "Start", variant: "primary", disabled: state.running}),
      button("stop", {text: "Stop", disabled: !state.running}),
      button("step", "Step"), button("random", "Random"), button("clear", "Clear"),
    ], {gap: "sm"}),
  ], {gap: "xs"}),
  onEvent(ev) {
    if (ev.type === "tick") { if (state.running) step(); return }
    if (ev.act === "toggle") state.cells[Number(ev.key.slice(1))] ^= 1
    if (ev.key === "start") run(true)
    if (ev.key === "stop") run(false)
    if (ev.key === "step") step()
    if (ev.key === "random") { state.cells = state.cells.map(() => Math.random() < 0.3 ? 1 : 0); state.gen = 0 }
    if (ev.key === "clear") { state.cells = Array(W * H).fill(0); state.gen = 0; run(false) }
  },
})
