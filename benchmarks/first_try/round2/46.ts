const THRESHOLD = 3, COOLDOWN = 6, PROBES = 2
const tones: Record<string, string> = {closed: "success", open: "error", "half-open": "warning"}

function clear() {
  Object.assign(state, {mode: "closed", t: 0, streak: 0, wait: 0, probes: 0, ok: 0, failed: 0, rejected: 0, history: [], log: []})
}
clear()
state.failRate = 50
state.running = false

function move(mode: string, why: string) {
  state.log = [`Call ${state.t}: ${state.mode} → ${mode} (${why})`, ...state.log].slice(0, 3)
  Object.assign(state, {mode, streak: 0, probes: 0, wait: COOLDOWN})
}

function step() {
  state.t++
  let result = "rejected"
  if (state.mode === "open") {
    if (--state.wait <= 0) move("half-open", "cooldown over")
  } else if (Math.random() * 100 < state.failRate) {
    result = "failed"
    if (state.mode === "half-open") move("open", "a probe failed")
    else if (++state.streak >= THRESHOLD) move("open", `${THRESHOLD} failures in a row`)
  } else {
    result = "ok"
    state.streak = 0
    if (state.mode === "half-open" && ++state.probes >= PROBES) move("closed", `${PROBES} probes passed`)
  }
  state[result]++
  state.history = [...state.history, result].slice(-50)
}

ui.mount({
  describe: () => col([
    Slider("failRate", "Failure rate (%)", 0, 100, {step: 5}),
    row(Object.keys(tones).map(m => badge(m === state.mode ? `● ${m.toUpperCase()}` : m, {tone: m === state.mode ? tones[m] : "muted"})), {gap: "sm"}),
    state.mode === "closed" ? meter(state.streak / THRESHOLD, {label: "Failures in a row", detail: `${state.streak} of ${THRESHOLD}`})
      : state.mode === "open" ? meter(state.wait / COOLDOWN, {label: "Cooldown", detail: `${state.wait} ticks left`})
      : meter(state.probes / PROBES, {label: "Probes passed", detail: `${state.probes} of ${PROBES}`}),
    text(state.history.length ? state.history.map((r: string) => r === "ok" ? span("✓", "success") : r === "failed" ? span("✗", "error") : span("·", "muted")) : "Press Start to send calls."),
    text(`✓ ${state.ok} passed   ✗ ${state.failed} failed   · ${state.rejected} rejected`),
    row([button("run", {text: state.running ? "Pause" : "Start", variant: "primary"}), button("step", "One call"), button("reset", "Reset")], {gap: "sm"}),
    state.log.map((line: string) => text(line, {tone: "muted"})),
  ], {gap: "xs"}),
  onEvent(ev) {
    if (ev.type === "tick") { if (state.running) step(); return }
    if (ev.key === "run") { state.running = !state.running; ui.every(state.running ? 500 : 0) }
    if (ev.key === "step") step()
    if (ev.key === "reset") { clear(); state.running = false; ui.every(0) }
  },
})
