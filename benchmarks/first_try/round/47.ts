function clearCache() { state.slots = []; state.hits = 0; state.misses = 0; state.evictions = 0; state.recent = [] }
clearCache()
function requestKey(k) {
  const i = state.slots.indexOf(k)
  let say = `${k}: hit`, tone = "success"
  if (i >= 0) { state.slots.splice(i, 1); state.hits++ }
  else {
    state.misses++
    say = `${k}: miss`
    tone = "warning"
    if (state.slots.length === 4) { say += `, evicted ${state.slots.pop()}`; tone = "error"; state.evictions++ }
  }
  state.slots.unshift(k)
  state.recent = [{say, tone}, ...state.recent].slice(0, 4)
}
ui.mount({
  describe: () => col([
    row([..."ABCDEFG".split("").map(k => button("req:" + k, k)), button("clear", "Reset")], {gap: "sm", wrap: true}),
    input("custom", {label: "Or type a key", placeholder: "Enter requests it", text: ""}),
    table([[0, 1, 2, 3].map(i => state.slots[i] ?? span("empty", "muted"))], {cols: ["Most recent", "2nd", "3rd", "Least recent"]}),
    text(span(`Hits ${state.hits} · Misses ${state.misses} · Evictions ${state.evictions}` + (state.misses ? ` · Hit rate ${Math.round(100 * state.hits / (state.hits + state.misses))}%` : ""), "strong")),
    col(state.recent.map(r => text(r.say, {tone: r.tone}))),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type === "send" && ev.text.trim()) requestKey(ev.text.trim())
    if (ev.type !== "action") return
    if (ev.key === "clear") clearCache()
    else if (ev.key.startsWith("req:")) requestKey(ev.key.slice(4))
  },
})
