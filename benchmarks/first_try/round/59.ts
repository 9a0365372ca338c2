state.running = false
state.since = 0
state.banked = 0
state.laps = []
const totalMs = () => state.banked + (state.running ? Date.now() - state.since : 0)
const two = v => String(Math.floor(v)).padStart(2, "0")
const stamp = ms => `${two(ms / 60000)}:${two(ms / 1000 % 60)}.${two(ms % 1000 / 10)}`
const lapRows = () => state.laps.map((t, i) => [String(i + 1), stamp(t - (state.laps[i - 1] || 0)), stamp(t)])
ui.mount({
  describe: () => col([
    text(span(stamp(totalMs()), "strong")),
    row([
      button("toggle", {text: state.running ? "Stop" : state.banked ? "Resume" : "Start", variant: "primary"}),
      button("lap", {text: "Lap", disabled: !state.running}),
      button("reset", {text: "Reset", disabled: state.running || !state.banked}),
      button("send", {text: "Send laps", disabled: !state.laps.length}),
    ], {gap: "sm"}),
    state.laps.length > 0 && table(lapRows().slice(-10).reverse(), {cols: ["Lap", "Time", "Total"]}),
    state.laps.length > 10 && text(span(`Latest 10 shown; all ${state.laps.length} are sent.`, "muted")),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type === "tick" && !state.running) ui.every(0)
    if (ev.type !== "action") return
    if (ev.key === "toggle") {
      state.banked = totalMs()
      state.since = Date.now()
      state.running = !state.running
      ui.every(state.running ? 100 : 0)
    }
    if (ev.key === "lap" && state.running) state.laps.push(totalMs())
    if (ev.key === "reset") { state.banked = 0; state.laps = [] }
    if (ev.key === "send") ui.post("My laps:\n" + lapRows().map(r => `Lap ${r[0]}: ${r[1]} (total ${r[2]})`).join("\n"))
  },
})
