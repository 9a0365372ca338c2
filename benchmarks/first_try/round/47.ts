state.heap = [3, 8, 5, 17, 12, 9]
state.value = 4
state.note = "A min-heap: no parent is larger than its children."
const LIMIT = 31
function pushValue(v: number) {
  const h = state.heap, passed: number[] = []
  let i = h.push(v) - 1
  while (i > 0 && h[(i - 1) >> 1] > v) {
    const p = (i - 1) >> 1
    passed.push(h[p]); h[i] = h[p]; h[p] = v; i = p
  }
  state.note = `Pushed ${v}` + (passed.length ? `; it rose past ${passed.join(", ")}.` : "; no swaps needed.")
}
function popValue() {
  const h = state.heap, least = h[0], v = h.pop(), passed: number[] = []
  if (h.length) h[0] = v
  for (let i = 0; 2 * i + 1 < h.length;) {
    let c = 2 * i + 1
    if (c + 1 < h.length && h[c + 1] < h[c]) c++
    if (h[c] >= v) break
    passed.push(h[c]); h[i] = h[c]; h[c] = v; i = c
  }
  state.note = `Popped ${least}` + (passed.length ? `; ${v} took the root and sank past ${passed.join(", ")}.` : ".")
}
ui.css(".c{text-align:center} " + [0, 1, 2, 3, 4].map(d => `.l${d}{display:grid;grid-template-columns:repeat(${2 ** d},1fr)}`).join(" "))
ui.mount({
  describe() {
    const h = state.heap, levels = []
    for (let d = 0; 2 ** d - 1 < h.length; d++)
      levels.push(el("div", Array.from({length: 2 ** d}, (_, i) => el("div", String(h[2 ** d - 1 + i] ?? "·"), {class: "c"})), {class: `l${d}`}))
    return col([
      NumberInput("value", "Value"),
      row([button("push", {text: "Push", variant: "primary", disabled: h.length >= LIMIT}), button("pop", {text: "Pop smallest", disabled: !h.length}), button("clear", "Clear")], {gap: "sm"}),
      text(state.note, {tone: "muted"}),
      text(["Array: ", span(`[${h.join(", ")}]`, "code")]),
      col(levels, {gap: "none"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type !== "action") return
    if (ev.key === "push" && Number.isFinite(state.value) && state.heap.length < LIMIT) pushValue(state.value)
    if (ev.key === "pop" && state.heap.length) popValue()
    if (ev.key === "clear") { state.heap = []; state.note = "The heap is empty." }
  },
})
