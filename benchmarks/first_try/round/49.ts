const COMMITS = ["add model", "fix typo", "add API", "wip", "add tests"]
function startOver() {
  state.order = COMMITS.map((_, i) => i)
  state.verbs = COMMITS.map(() => "pick")
}
startOver()

ui.mount({
  describe() {
    const result: string[] = []
    let orphan = false
    for (const id of state.order) {
      if (state.verbs[id] === "pick") result.push(COMMITS[id])
      if (state.verbs[id] === "squash") {
        if (result.length) result[result.length - 1] += " + " + COMMITS[id]
        else orphan = true
      }
    }
    return col([
      text("Oldest first. A squash joins the kept commit above it.", {tone: "muted"}),
      col(state.order.map((id: number, i: number) => row([
        button("up:" + id, {text: "↑", disabled: i === 0}),
        button("down:" + id, {text: "↓", disabled: i === COMMITS.length - 1}),
        tabs("verb:" + id, ["pick", "squash", "drop"].map(v => ({id: v, label: v})), state.verbs[id]),
        text(span(COMMITS[id], state.verbs[id] === "drop" ? "muted" : "strong")),
      ], {gap: "sm", key: "line:" + id})), {gap: "none"}),
      orphan ? text("The first kept commit cannot be a squash.", {tone: "error"}) : text("Result: " + (result.join(" → ") || "every commit is dropped")),
      row([button("send", {text: "Send plan", variant: "primary", disabled: orphan}), button("reset", "Reset")], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    const [what, arg] = String(ev.key).split(":"), id = +arg
    if (ev.type === "select" && what === "verb") state.verbs[id] = ev.item
    if (ev.type !== "action") return
    if (what === "up" || what === "down") {
      const i = state.order.indexOf(id), j = i + (what === "up" ? -1 : 1)
      if (j >= 0 && j < COMMITS.length) { state.order[i] = state.order[j]; state.order[j] = id }
    }
    if (what === "reset") startOver()
    if (what === "send") ui.post("Rebase with this list, oldest first:\n" + state.order.map((c: number) => `${state.verbs[c]} ${COMMITS[c]}`).join("\n"))
  },
})
