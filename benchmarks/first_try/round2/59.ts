const FOCUS = 25 * 60000
const REST = 5 * 60000

function clearSession() {
  state.phase = "focus"
  state.left = FOCUS
  state.since = 0
  state.focused = 0
  state.rounds = 0
  state.finished = ""
  state.note = ""
}
clearSession()

function advance() {
  if (!state.since) return
  const now = Date.now()
  const spent = Math.min(state.left, now - state.since)
  state.since = now
  state.left -= spent
  if (state.phase === "focus") state.focused += spent
  if (state.left > 0) return
  const wasFocus = state.phase === "focus"
  if (wasFocus) state.rounds++
  state.phase = wasFocus ? "break" : "focus"
  state.left = wasFocus ? REST : FOCUS
  state.note = wasFocus ? "Pomodoro complete. Start your break." : "Break over. Start the next round."
  state.since = 0
}

function clock(ms: number) {
  const s = Math.ceil(ms / 1000)
  return `${String(Math.floor(s / 60)).padStart(2, "0")}:${String(s % 60).padStart(2, "0")}`
}

ui.every(1000)

ui.mount({
  describe() {
    const focus = state.phase === "focus"
    return col([
      row([badge(focus ? "Focus" : "Break", {tone: focus ? "accent" : "success"}), text(span(clock(state.left), "strong")), text(`${state.rounds} completed`, {tone: "muted"})], {gap: "md"}),
      progress(1 - state.left / (focus ? FOCUS : REST)),
      !!state.note && notice(state.note, {tone: "success"}),
      Input("finished", "What did you finish?"),
      row([
        button("toggle", {text: state.since ? "Pause" : "Start", variant: "primary"}),
        button("stop", {text: "Stop and report", disabled: !state.since && !state.focused}),
      ], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    advance()
    if (ev.type === "action" && ev.key === "toggle") {
      state.since = state.since ? 0 : Date.now()
      state.note = ""
    }
    if (ev.type === "action" && ev.key === "stop") {
      ui.post(`I stopped the timer after ${clock(state.focused)} of focus (${state.rounds} full pomodoros). Finished: ${String(state.finished ?? "").trim() || "nothing noted"}`)
      clearSession()
    }
    if (ev.type !== "tick" || !state.since) ui.every(state.since ? 1000 : 0)
  },
})
