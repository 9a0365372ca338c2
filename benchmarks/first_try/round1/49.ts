const SIZE = 4
const KEYS = ["A", "B", "C", "D", "E", "F", "G"]

function clear() {
  state.cache = []
  state.log = []
  state.hits = 0
  state.misses = 0
  state.evictions = 0
}
clear()

function access(key: string) {
  const hit = state.cache.includes(key)
  const next = [key, ...state.cache.filter((k: string) => k !== key)]
  const evicted = next.length > SIZE ? next.pop() : ""
  state.cache = next
  if (hit) state.hits++
  else state.misses++
  if (evicted) state.evictions++
  state.log = [{key, hit, evicted, after: next.join(" ")}, ...state.log].slice(0, 5)
}

ui.mount({
  describe() {
    const total = state.hits + state.misses
    return col([
      row([text("Access"), KEYS.map(k => button(`key:${k}`, k)), button("reset", "Reset")], {gap: "sm", wrap: true}),
      row([
        text(span("Most recent", "muted")),
        Array.from({length: SIZE}, (_, i) => badge(state.cache[i] ?? "empty", {
          tone: !state.cache[i] ? "muted" : i === 0 ? "accent" : i === SIZE - 1 ? "warning" : "neutral",
        })),
        text(span("Next to be evicted", "muted")),
      ], {gap: "sm"}),
      Metrics([
        Metric("Hits", state.hits),
        Metric("Misses", state.misses),
        Metric("Evictions", state.evictions),
        Metric("Hit rate", total ? `${Math.round(100 * state.hits / total)}%` : "-"),
      ]),
      state.log.length
        ? table(state.log.map((e: any) => [e.key, e.hit ? span("hit", "success") : span("miss", "warning"), e.evicted || "-", e.after]), {cols: ["Key", "Result", "Evicted", "Cache after"]})
        : text(span("Press a key to start.", "muted")),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.key === "reset") clear()
    else if (ev.key?.startsWith("key:")) access(ev.key.slice(4))
  },
})
