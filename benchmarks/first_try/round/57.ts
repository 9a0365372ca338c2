state.servers = ["A", "B", "C"]
state.moved = []
state.last = ""
const NAMES = "ABCDEFGH".split("")
const COLOURS = ["#3b82f6", "#f59e0b", "#10b981", "#ef4444", "#a855f7", "#06b6d4", "#ec4899", "#84cc16"]
function hash(s) {
  let h = 2166136261
  for (const c of s) h = Math.imul(h ^ c.charCodeAt(0), 16777619)
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b)
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35)
  return ((h ^ (h >>> 16)) >>> 0) / 4294967296
}
const KEYS = Array.from({length: 20}, (_, i) => "k" + (i + 1))
const place = s => hash("server-" + s)
function owners() {
  const ring = [...state.servers].sort((a, b) => place(a) - place(b))
  return KEYS.map(k => ring.find(s => place(s) >= hash(k)) || ring[0])
}
function drawing(own) {
  const at = (t, r) => [Math.round(150 + r * Math.sin(t * 2 * Math.PI)), Math.round(150 - r * Math.cos(t * 2 * Math.PI))]
  const colour = s => COLOURS[NAMES.indexOf(s)]
  const dots = KEYS.map((k, i) => {
    const [x, y] = at(hash(k), 100)
    return `<circle cx="${x}" cy="${y}" r="${state.moved.includes(k) ? 10 : 5}" fill="${colour(own[i])}"/>`
  })
  const boxes = state.servers.map(s => {
    const [x, y] = at(place(s), 130)
    return `<rect x="${x - 12}" y="${y - 12}" width="24" height="24" rx="4" fill="${colour(s)}"/><text x="${x}" y="${y + 6}" font-size="16" text-anchor="middle" fill="#000">${s}</text>`
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 300"><circle cx="150" cy="150" r="100" fill="none" stroke="#888" stroke-width="3"/>${dots.join("")}${boxes.join("")}</svg>`
}
ui.mount({
  describe() {
    const own = owners()
    return Columns([
      figure(drawing(own), "Keys go clockwise; big dots moved"),
      col([
        text(span(state.last ? `${state.last}: ${state.moved.length} of 20 keys moved` : "Add or remove a server", "strong")),
        row(NAMES.map(s => {
          const on = state.servers.includes(s)
          return button("s" + s, {text: (on ? "− " : "+ ") + s, disabled: on && state.servers.length === 1})
        }), {gap: "xs", wrap: true}),
        state.servers.map(s => {
          const mine = KEYS.filter((_, i) => own[i] === s)
          return text([span(`${s} (${mine.length}) `, "strong"), ...mine.map(k => span(k + " ", state.moved.includes(k) ? "mark" : "muted"))])
        }),
      ], {gap: "xs"}),
    ])
  },
  onEvent(ev) {
    if (ev.type !== "action" || !/^s[A-H]$/.test(ev.key)) return
    const s = ev.key[1], on = state.servers.includes(s), before = owners()
    if (on && state.servers.length === 1) return
    state.servers = on ? state.servers.filter(x => x !== s) : [...state.servers, s].sort()
    const after = owners()
    state.moved = KEYS.filter((_, i) => before[i] !== after[i])
    state.last = (on ? "Removed " : "Added ") + s
  },
})
