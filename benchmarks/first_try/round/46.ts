state.numbers = [38, 12, 71, 5, 94, 27, 60, 83, 19, 46]
state.step = 0
function trace() {
  const a: number[] = [...state.numbers], done: number[] = [], out: any[] = []
  const snap = (note: string, lo = 0, hi = 9, pivot = -1, seen = -1) => out.push({a: [...a], done: [...done], note, lo, hi, pivot, seen})
  function quick(lo: number, hi: number) {
    if (lo > hi) return
    if (lo === hi) { done.push(lo); snap(`${a[lo]} is alone, so it is in place.`, lo, hi); return }
    const p = a[hi]
    snap(`Take the last of this range, ${p}, as the pivot.`, lo, hi, hi)
    let i = lo
    for (let j = lo; j < hi; j++) {
      if (a[j] < p) {
        const note = i === j ? `${a[j]} < ${p}: it is already on the left.` : `${a[j]} < ${p}: swap it with ${a[i]}.`
        ;[a[i], a[j]] = [a[j], a[i]]
        snap(note, lo, hi, hi, i++)
      } else snap(`${a[j]} ≥ ${p}: leave it.`, lo, hi, hi, j)
    }
    ;[a[i], a[hi]] = [a[hi], a[i]]
    done.push(i)
    snap(`Put the pivot ${p} after the smaller numbers: its final place.`, lo, hi, i)
    quick(lo, i - 1)
    quick(i + 1, hi)
  }
  snap("Ten unsorted numbers.")
  quick(0, 9)
  snap("Sorted.")
  return out
}
ui.css(`.nums{display:grid;grid-template-columns:repeat(10,1fr)} .c{text-align:center} .pivot{color:var(--warn);font-weight:bold} .seen{color:var(--accent);font-weight:bold} .done{color:var(--ok)} .out{color:#888888}`)
ui.mount({
  describe() {
    const all = trace(), s = all[state.step]
    const kind = (i: number) => i === s.pivot ? "pivot" : i === s.seen ? "seen" : s.done.includes(i) ? "done" : i < s.lo || i > s.hi ? "out" : "live"
    const marks: Record<string, string> = {pivot: "pivot", seen: "↑", done: "✓", out: " ", live: "·"}
    return col([
      el("div", [
        ...s.a.map((v: number, i: number) => el("div", String(v), {class: `c ${kind(i)}`})),
        ...s.a.map((_: number, i: number) => el("div", marks[kind(i)], {class: `c ${kind(i)}`})),
      ], {class: "nums"}),
      text(s.note),
      text(`Step ${state.step + 1} of ${all.length}   ↑ just compared   · in range   ✓ in place`, {tone: "muted"}),
      row([button("next", {text: "Next", variant: "primary", disabled: state.step === all.length - 1}), button("back", {text: "Back", disabled: !state.step}), button("shuffle", "Shuffle")], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type !== "action" && ev.type !== "key") return
    if (ev.key === "next" || ev.key === "right") state.step = Math.min(state.step + 1, trace().length - 1)
    if (ev.key === "back" || ev.key === "left") state.step = Math.max(0, state.step - 1)
    if (ev.key === "shuffle") {
      state.numbers = state.numbers.map((v: number) => [Math.random(), v]).sort((x: number[], y: number[]) => x[0] - y[0]).map((x: number[]) => x[1])
      state.step = 0
    }
  },
})
