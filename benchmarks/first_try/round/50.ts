const POS: Record<string, number[]> = {A: [30, 100], B: [130, 30], C: [130, 170], D: [260, 30], E: [260, 170], F: [360, 100]}
const EDGES: [string, string, number][] = [["A", "B", 4], ["A", "C", 2], ["B", "C", 1], ["B", "D", 5], ["C", "D", 8], ["C", "E", 10], ["D", "E", 2], ["D", "F", 6], ["E", "F", 3]]
const NAMES = Object.keys(POS)
const shown = (d: number) => d === Infinity ? "∞" : String(d)
state.step = 0

function trace() {
  const dist: Record<string, number> = {}, via: Record<string, string> = {}, settled: string[] = []
  for (const v of NAMES) dist[v] = v === "A" ? 0 : Infinity
  const snap = (at: string, note: string) => ({at, note, dist: {...dist}, via: {...via}, settled: [...settled]})
  const out = [snap("", "Start at A, with distance 0. Each step settles the nearest open node.")]
  while (settled.length < NAMES.length) {
    const u = NAMES.filter(v => !settled.includes(v)).reduce((a, b) => dist[b] < dist[a] ? b : a)
    settled.push(u)
    const notes: string[] = []
    for (const [a, b, w] of EDGES) {
      const v = a === u ? b : b === u ? a : ""
      if (!v || dist[u] + w >= dist[v]) continue
      notes.push(`${v} ${shown(dist[v])} → ${dist[u]}+${w} = ${dist[u] + w}`)
      dist[v] = dist[u] + w
      via[v] = u
    }
    const route = [u]
    while (via[route[0]]) route.unshift(via[route[0]])
    out.push(snap(u, `Settle ${u} at ${dist[u]}. ` + (notes.length ? "Shorter: " + notes.join(", ") : "Its shortest path is " + route.join(" → "))))
  }
  return out
}
const STEPS = trace()

ui.mount({
  describe() {
    const s = STEPS[state.step]
    const lines = EDGES.map(([a, b, w]) => {
      const [x1, y1] = POS[a], [x2, y2] = POS[b], used = s.via[a] === b || s.via[b] === a
      return `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" stroke="${used ? "#16a34a" : "#888"}" stroke-width="${used ? 5 : 2}"/><text x="${(x1 + x2) / 2 + 7}" y="${(y1 + y2) / 2 - 8}" font-size="16" fill="#888">${w}</text>`
    }).join("")
    const dots = NAMES.map(v => `<circle cx="${POS[v][0]}" cy="${POS[v][1]}" r="18" fill="${v === s.at ? "#d97706" : s.settled.includes(v) ? "#16a34a" : "#64748b"}"/><text x="${POS[v][0]}" y="${POS[v][1] + 6}" font-size="18" text-anchor="middle" fill="#fff">${v}</text>`).join("")
    return col([
      Columns([
        figure(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 390 200">${lines}${dots}</svg>`, "Green edges are the best paths so far"),
        table(NAMES.map(v => [v, shown(s.dist[v]), s.via[v] || "–", v === s.at ? span("current", "warning") : s.settled.includes(v) ? span("settled", "success") : "open"]), {cols: ["Node", {head: "Distance", align: "right"}, "Via", "State"]}),
      ]),
      text(s.note),
      row([button("back", {text: "Back", disabled: !state.step}), button("next", {text: "Next", variant: "primary", disabled: state.step === STEPS.length - 1}), button("restart", "Restart"), text(`Step ${state.step} of ${STEPS.length - 1}`)], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.key === "next") state.step = Math.min(STEPS.length - 1, state.step + 1)
    if (ev.key === "back") state.step = Math.max(0, state.step - 1)
    if (ev.key === "restart") state.step = 0
  },
})
