state.nodes = Array.from({length: 5}, () => ({up: true, term: 1}))
state.leader = 0
state.term = 1
state.events = ["N1 was elected for term 1."]
const living = (): number[] => [0, 1, 2, 3, 4].filter(i => state.nodes[i].up)
function record(line: string) { state.events = [...state.events, line].slice(-4) }
function flip(i: number) {
  state.nodes[i].up = !state.nodes[i].up
  record(`N${i + 1} was ${state.nodes[i].up ? "revived" : "killed"}.`)
  const up = living()
  if (state.leader === i) state.leader = -1
  if (up.length < 3) {
    if (state.leader >= 0) record(`N${state.leader + 1} lost its quorum and stepped down.`)
    state.leader = -1
    return
  }
  if (state.leader < 0) {
    const newest = Math.max(...up.map(k => state.nodes[k].term))
    const eligible = up.filter(k => state.nodes[k].term === newest)
    state.leader = eligible[Math.floor(Math.random() * eligible.length)]
    record(`N${state.leader + 1} was elected for term ${++state.term}.`)
  }
  for (const k of up) state.nodes[k].term = state.term
}
ui.mount({
  describe() {
    const up = living().length
    return col([
      text(up >= 3 ? `Quorum: ${up} of 5 up. N${state.leader + 1} leads term ${state.term}.` : `No quorum: ${up} of 5 up, and 3 are needed. No leader.`, {tone: up >= 3 ? "success" : "error"}),
      row(state.nodes.map((x: any, i: number) => col([
        text(span(`N${i + 1}`, "strong")),
        badge(!x.up ? "down" : i === state.leader ? "leader" : up >= 3 ? "follower" : "waiting", {tone: !x.up ? "error" : i === state.leader ? "success" : "neutral"}),
        text(`term ${x.term}`, {tone: "muted"}),
        button(`node${i}`, x.up ? "Kill" : "Revive"),
      ], {grow: 1})), {gap: "sm"}),
      col(state.events.map((e: string) => text(e, {tone: "muted"})), {gap: "none"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "action" && ev.key.startsWith("node")) flip(Number(ev.key.slice(4)))
  },
})
