const STORIES = ["login", "search", "export", "billing", "admin"]
const POINTS = ["?", "1", "2", "3", "5", "8", "13", "21"]
for (const s of STORIES) state[s] = "?"
const totalPoints = () => STORIES.reduce((t, s) => t + (Number(state[s]) || 0), 0)
ui.mount({
  describe() {
    const left = STORIES.filter(s => state[s] === "?").length
    return col([
      ...STORIES.map(s => Segmented(s, s, POINTS)),
      text([span(`Total: ${totalPoints()} points`, "strong"), span(left ? `  (${left} not estimated)` : "", "muted")]),
      button("send", {text: "Send estimates", variant: "primary", disabled: left === STORIES.length}),
    ])
  },
  onEvent(ev) {
    if (ev.type === "action" && ev.key === "send") ui.post(`My estimates: ${STORIES.map(s => `${s} ${state[s]}`).join(", ")}. Total: ${totalPoints()} points.`)
  },
})
