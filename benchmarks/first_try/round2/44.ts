const pos: Record<string, number[]> = {A: [30, 80], B: [150, 25], C: [150, 135], D: [290, 25], E: [290, 135], F: [410, 80]}
const edges: [string, string, number][] = [["A", "B", 4], ["A", "C", 2], ["B", "C", 1], ["B", "D", 5], ["C", "E", 10], ["D", "E", 2], ["D", "F", 6], ["E", "F", 3]]
const names = Object.keys(pos)

function trace() {
  const dist: Record<string, number> = {A: 0}
  const prev: Record<string, string> = {}
  const done: string[] = []
  const out: any[] = []
  const queue = () => names.filter(v => v in dist && !done.includes(v)).sort((a, b) => dist[a] - dist[b])
  const snap = (note: string, at = "", to = "") => out.push({note, at, to, dist: {...dist}, prev: {...prev}, done: [...done], queue: queue()})
  snap("Start with A at distance 0.")
  while (queue().length) {
    const u = queue()[0]
    done.push(u)
    snap(`Pop ${u}, the nearest in the queue. Its distance ${dist[u]} is final.`, u)
    for (const [a, b, w] of edges) {
      const v = a === u ? b : b === u ? a : ""
      if (!v || done.includes(v)) continue
      const old = dist[v]
      const d = dist[u] + w
      const better = old === undefined || d < old
      if (better) { dist[v] = d; prev[v] = u }
      snap(`${u} → ${v}: ${dist[u]} + ${w} = ${d}, ${better ? "better than" : "no better than"} ${old ?? "∞"}.`, u, v)
    }
  }
  const path = ["F"]
  while (prev[path[0]]) path.unshift(prev[path[0]])
  snap(`Done. The shortest way to F is ${path.join(" → ")}, costing ${dist.F}.`)
  return out
}
const frames = trace()
state.step = 0

function draw(f: any) {
  const lines = edges.map(([a, b, w]) => {
    const active = (a === f.at && b === f.to) || (b === f.at && a === f.to)
    const used = f.prev[a] === b || f.prev[b] === a
    const [x1, y1] = pos[a], [x2, y2] = pos[b]
    return `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" stroke="${active ? "#d97706" : used ? "#16a34a" : "#888"}" stroke-width="${active || used ? 4 : 2}"/><text x="${(x1 + x2) / 2 + (x1 === x2 ? 12 : 0)}" y="${(y1 + y2) / 2 - 8}" font-size="15" text-anchor="middle" fill="#888">${w}</text>`
  })
  const dots = names.map(v => `<circle cx="${pos[v][0]}" cy="${pos[v][1]}" r="17" fill="${v === f.at ? "#d97706" : f.done.includes(v) ? "#16a34a" : f.queue.includes(v) ? "#2563eb" : "#666"}"/><text x="${pos[v][0]}" y="${pos[v][1] + 5}" font-size="16" text-anchor="middle" fill="#fff">${v}</text>`)
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 440 160">${lines.join("")}${dots.join("")}</svg>`
}

ui.mount({
  describe() {
    const f = frames[state.step]
    return col([
      figure(draw(f), f.note),
      text([span("Queue: ", "strong"), f.queue.map((v: string) => `${v} (${f.dist[v]})`).join(", ") || "empty"]),
      table([
        ["Distance", ...names.map(v => `${f.dist[v] ?? "∞"}${f.done.includes(v) ? " ✓" : ""}`)],
        ["Via", ...names.map(v => f.prev[v] ?? "-")],
      ], {cols: ["Node", ...names]}),
      row([
        button("back", {text: "Back", disabled: state.step === 0}),
        button("next", {text: "Next", variant: "primary", disabled: state.step === frames.length - 1}),
        button("reset", "Reset"),
        text(`Step ${state.step + 1} of ${frames.length}`, {tone: "muted"}),
      ], {gap: "sm"}),
    ], {gap: "xs"})
  },
  onEvent(ev) {
    if (ev.key === "next") state.step = Math.min(frames.length - 1, state.step + 1)
    if (ev.key === "back") state.step = Math.max(0, state.step - 1)
    if (ev.key === "reset") state.step = 0
  },
})
