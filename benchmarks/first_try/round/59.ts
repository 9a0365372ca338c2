state.minutes = 5
state.spent = 0
state.since = null
const totalMs = () => Math.max(0, Number(state.minutes) || 0) * 60000
const spentMs = () => state.spent + (state.since === null ? 0 : Date.now() - state.since)
const leftMs = () => Math.max(0, totalMs() - spentMs())
function pause() { state.spent = spentMs(); state.since = null; ui.every(0) }
ui.mount({
  describe() {
    const s = Math.ceil(leftMs() / 1000), running = state.since !== null, over = !s && spentMs() > 0
    return col([
      NumberInput("minutes", "Minutes"),
      text(span(over ? "Time is up" : `${Math.floor(s / 60)}:${String(s % 60).padStart(2, "0")}`, over ? "warning" : "strong")),
      progress(totalMs() ? 1 - leftMs() / totalMs() : 0),
      row([
        button("run", {text: running ? "Pause" : state.spent && !over ? "Resume" : "Start", variant: "primary", disabled: !totalMs()}),
        button("reset", "Reset"),
        button("back", "I'm back"),
      ], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "tick" && !leftMs()) pause()
    if (ev.type === "change" || (ev.type === "action" && ev.key === "reset")) { pause(); state.spent = 0 }
    if (ev.type !== "action") return
    if (ev.key === "run") {
      if (state.since !== null) pause()
      else {
        if (!leftMs()) state.spent = 0
        state.since = Date.now()
        ui.every(500)
      }
    }
    if (ev.key === "back") { pause(); ui.post("I'm back.") }
  },
})
