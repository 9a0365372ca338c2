state.arrivals = 5
state.workers = 3
state.speed = 2
state.running = false
function restart() { state.t = 0; state.jobs = 0; state.history = [0] }
restart()
function advance() {
  for (let t = 0; ;) {
    const total = state.arrivals + Math.min(state.jobs, state.workers) * state.speed
    if (total <= 0) break
    t -= Math.log(1 - Math.random()) / total
    if (t > 1) break
    state.jobs += Math.random() * total < state.arrivals ? 1 : -1
  }
  state.t++
  state.history = [...state.history, Math.max(0, state.jobs - state.workers)].slice(-60)
}
ui.mount({
  describe() {
    const h = state.history, load = state.arrivals / (state.workers * state.speed)
    return col([
      Columns([Slider("arrivals", "Arrivals/s", 0, 30, {step: 1}), Slider("workers", "Workers", 1, 12, {step: 1}), Slider("speed", "Jobs/s each", 0.5, 5, {step: 0.5})]),
      chart({kind: "line", labels: h.map((_: number, i: number) => `${state.t - h.length + 1 + i}s`), series: [{label: "Waiting", values: h}]}),
      row([
        button("run", {text: state.running ? "Pause" : "Run", variant: "primary"}),
        button("reset", "Reset"),
        text(`${h[h.length - 1]} waiting · load ${Math.round(load * 100)}%`, {tone: load >= 1 ? "error" : "muted"}),
      ], {gap: "sm"}),
    ])
  },
  onEvent(ev) {
    if (ev.type === "tick" && state.running) advance()
    if (ev.type !== "action") return
    if (ev.key === "run") { state.running = !state.running; ui.every(state.running ? 300 : 0) }
    if (ev.key === "reset") restart()
  },
})
