const NAMES = ["A", "B", "C", "D", "E", "F"]
const COLOURS = ["#58a6ff", "#3fb950", "#f0883e", "#bc8cff", "#f85149", "#d2b122"]
state.nodes = ["A", "B", "C"]
state.before = null
state.change = ""
state.replicas = 16

function hash(s: string) {
  let h = 2166136261
  for (let i = 0; i < s.length; i++) h = Math.imul(h ^ s.charCodeAt(i), 16777619)
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b)
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35)
  return (h ^ (h >>> 16)) >>> 0
}

const KEYS = Array.from({length: 200}, (_, i) => hash(`key-${i}`))
const colour = (node: string) => COLOURS[NAMES.indexOf(node)]

function owners(nodes: string[]) {
  const ring = nodes
    .flatMap(node => Array.from({length: state.replicas}, (_, i) => ({node, at: hash(`${node}#${i}`)})))
    .sort((a, b) => a.at - b.at)
  return KEYS.map(k => (ring.find(p => p.at >= k) ?? ring[0]).node)
}

function drawing(now: string[], was: string[]) {
  const dots = KEYS.map((k, i) => {
    const angle = k / 2 ** 32 * 2 * Math.PI, r = now[i] === was[i] ? 72 : 90
    return `<circle cx="${(100 + r * Math.sin(angle)).toFixed(1)}" cy="${(100 - r * Math.cos(angle)).toFixed(1)}" r="4" fill="${colour(now[i])}"/>`
  }).join("")
  const legend = state.nodes.map((node: string, i: number) =>
    `<text x="210" y="${30 + i * 30}" font-size="18" fill="${colour(node)}">${node}</text>`).join("")
  return figure(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 200">${dots}${legend}</svg>`, "Keys by owner; moved keys sit outside the ring")
}

ui.mount({
  describe() {
    const old = state.before ?? state.nodes
    const now = owners(state.nodes), was = owners(old)
    const moved = now.filter((o, i) => o !== was[i]).length
    const modulo = KEYS.filter(k => state.nodes[k % state.nodes.length] !== old[k % old.length]).length
    return col([
      row(NAMES.map(name => {
        const on = state.nodes.includes(name)
        return button(`node:${name}`, {text: `${on ? "Remove" : "Add"} ${name}`, disabled: on && state.nodes.length === 1})
      }), {gap: "sm", wrap: true}),
      state.before
        ? text([`${state.change}: `, span(`${moved} of 200 keys moved`, "strong"), `. Plain hash mod N would move ${modulo}.`])
        : text(span("Add or remove a node to see how many keys move.", "muted")),
      row([
        drawing(now, was),
        col([
          bars(state.nodes.map((node: string) => ({label: `Node ${node}`, value: now.filter(o => o === node).length}))),
          Slider("replicas", "Virtual points per node", 1, 64, {step: 1}),
        ], {gap: "sm", grow: true}),
      ], {gap: "md"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (!ev.key?.startsWith("node:")) return
    const name = ev.key.slice(5), on = state.nodes.includes(name)
    if (on && state.nodes.length === 1) return
    state.before = [...state.nodes]
    state.nodes = on ? state.nodes.filter((x: string) => x !== name) : [...state.nodes, name].sort()
    state.change = `${on ? "Removed" : "Added"} ${name}`
  },
})
