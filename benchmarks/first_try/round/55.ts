const FEATURES = ["Search", "Offline mode", "Sharing", "Themes", "Import"]
state.answers = []

// Binary insertion, replayed from the answers so far.
function replay(): {ranked: string[], pair?: string[]} {
  const ranked = [FEATURES[0]]
  let used = 0
  for (const f of FEATURES.slice(1)) {
    let lo = 0, hi = ranked.length
    while (lo < hi) {
      const mid = (lo + hi) >> 1
      if (used === state.answers.length) return {ranked, pair: [ranked[mid], f]}
      if (state.answers[used++] === f) hi = mid
      else lo = mid + 1
    }
    ranked.splice(lo, 0, f)
  }
  return {ranked}
}

ui.mount({
  describe() {
    const {ranked, pair} = replay()
    const undo = button("undo", {text: "Undo", disabled: !state.answers.length})
    return col(pair ? [
      text([span("Which matters more?", "strong"), span(`  Question ${state.answers.length + 1} of at most 8`, "muted")]),
      row([button("first", pair[0]), text("or"), button("second", pair[1])], {gap: "sm"}),
      undo,
    ] : [
      col(ranked.map((f, i) => text(`${i + 1}. ${f}`)), {gap: "none"}),
      row([button("send", {text: "Send ranking", variant: "primary"}), undo, button("again", "Start over")], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    const {ranked, pair} = replay()
    if (pair && ev.key === "first") state.answers.push(pair[0])
    if (pair && ev.key === "second") state.answers.push(pair[1])
    if (ev.key === "undo") state.answers.pop()
    if (ev.key === "again") state.answers = []
    if (ev.key === "send") ui.post("My ranking, most important first:\n" + ranked.map((f, i) => `${i + 1}. ${f}`).join("\n"))
  },
})
