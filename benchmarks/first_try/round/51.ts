const BUGS = ["Crash on save", "Slow search", "Typo", "Lost session", "Wrong total"]
state.order = [0, 1, 2, 3, 4]
ui.mount({
  describe: () => col([
    text("Put the most urgent bug first.", {tone: "muted"}),
    col(state.order.map((id, i) => row([
      button("up:" + id, {text: "↑ Up", disabled: i === 0}),
      button("down:" + id, {text: "↓ Down", disabled: i === BUGS.length - 1}),
      text(`${i + 1}. ${BUGS[id]}`),
    ], {gap: "sm", key: "bug" + id}))),
    button("send", {text: "Send this order", variant: "primary"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type !== "action") return
    if (ev.key === "send") {
      ui.post("Bug priority, highest first:\n" + state.order.map((id, i) => `${i + 1}. ${BUGS[id]}`).join("\n"))
      return
    }
    const [dir, id] = ev.key.split(":")
    const i = state.order.indexOf(Number(id)), j = i + (dir === "up" ? -1 : 1)
    if (i < 0 || j < 0 || j >= BUGS.length) return
    state.order[i] = state.order[j]
    state.order[j] = Number(id)
  },
})
