const TICK = 200
state.rate = 2
state.burst = 10
state.traffic = 0
state.tokens = 10
state.due = 0
state.allowed = 0
state.rejected = 0
state.recent = []
state.history = [10]
state.running = true

function fire(times: number) {
  state.tokens = Math.min(state.tokens, state.burst)
  for (let i = 0; i < times; i++) {
    const ok = state.tokens >= 1 - 1e-9
    if (ok) { state.tokens = Math.max(0, state.tokens - 1); state.allowed++ }
    else state.rejected++
    state.recent = [...state.recent, ok].slice(-40)
  }
}

ui.mount({
  describe() {
    const tokens = Math.min(state.tokens, state.burst)
    return col([
      Slider("rate", "Refill (tokens a second)", 0.5, 20, {step: 0.5}),
      Slider("burst", "Burst (bucket size)", 1, 50, {step: 1}),
      Slider("traffic", "Steady traffic (requests a second)", 0, 30, {step: 1}),
      meter(tokens / state.burst, {label: "Bucket", detail: `${tokens.toFixed(1)} of ${state.burst} tokens`, tone: tokens < 1 ? "error" : "success"}),
      spark(state.history),
      row([badge(`${state.allowed} allowed`, {tone: "success"}), badge(`${state.rejected} rejected (429)`, {tone: "error"})], {gap: "sm"}),
      state.recent.length ? text(state.recent.map(ok => span(ok ? "●" : "×", ok ? "success" : "error"))) : text(span("No requests yet", "muted")),
      row([button("one", {text: "Fire 1", variant: "primary"}), button("ten", "Fire 10"), button("pause", state.running ? "Pause" : "Resume"), button("reset", "Reset")], {gap: "sm"}),
    ], {gap: "xs"})
  },
  onEvent(ev) {
    if (ev.type === "tick") {
      state.tokens = Math.min(state.burst, state.tokens + state.rate * TICK / 1000)
      state.due += state.traffic * TICK / 1000
      const whole = Math.floor(state.due)
      state.due -= whole
      fire(whole)
      state.history = [...state.history, state.tokens].slice(-60)
      return
    }
    if (ev.key === "one") fire(1)
    if (ev.key === "ten") fire(10)
    if (ev.key === "pause") { state.running = !state.running; ui.every(state.running ? TICK : 0) }
    if (ev.key === "reset") Object.assign(state, {tokens: state.burst, due: 0, allowed: 0, rejected: 0, recent: [], history: [state.burst]})
  },
})
ui.every(TICK)
