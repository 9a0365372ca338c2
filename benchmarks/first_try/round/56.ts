state.since = null
state.banked = 0
state.laps = []

const totalMs = () => state.banked + (state.since === null ? 0 : Date.now() - state.since)
const lastMark = () => state.laps.length ? state.laps[state.laps.length - 1] : 0
const lapMs = (i: number) => state.laps[i] - (state.laps[i - 1] || 0)
function clockText(ms: number) {
  const t = Math.floor(ms / 100)
  return `${Math.floor(t / 600)}:${String(Math.floor(t / 10) % 60).padStart(2, "0")}.${t % 10}`
}
ui.every(250)

ui.mount({
  describe() {
    const running = state.since !== null, total = totalMs()
    return col([
      text([span(clockText(total), "strong"), span(`   this lap ${clockText(total - lastMark())}`, "muted")]),
      row([
        button("toggle", {text: running ? "Stop" : total ? "Resume" : "Start", variant: "primary"}),
        button("lap", {text: "Lap", disabled: total <= lastMark()}),
        button("reset", {text: "Reset", disabled: running || !total}),
        button("send", {text: "Send times", disabled: !total}),
      ], {gap: "sm"}),
      col(state.laps.map((at: number, i: number) => Input("name" + i, `Lap ${i + 1}: ${clockText(lapMs(i))} (at ${clockText(at)})`, {placeholder: "Name this lap"})).reverse(), {gap: "none"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "tick" && state.since === null) ui.every(0)
    if (ev.type !== "action") return
    const total = totalMs()
    if (ev.key === "toggle") {
      state.banked = total
      state.since = state.since === null ? Date.now() : null
      ui.every(state.since === null ? 0 : 250)
    }
    if (ev.key === "lap") { state["name" + state.laps.length] = ""; state.laps.push(total) }
    if (ev.key === "reset") { state.banked = 0; state.since = null; state.laps = [] }
    if (ev.key === "send") {
      const lines = state.laps.map((_: number, i: number) => `${i + 1}. ${state["name" + i].trim() || "Lap " + (i + 1)}: ${clockText(lapMs(i))}`)
      if (lines.length && total > lastMark()) lines.push("After the last lap: " + clockText(total - lastMark()))
      ui.post(["Deploy times (minutes:seconds):", ...lines, "Total: " + clockText(total)].join("\n"))
    }
  },
})
