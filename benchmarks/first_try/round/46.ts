const NUMS = [3, 8, 12, 17, 23, 29, 34, 41, 47, 55, 62, 70, 78, 86, 94]
state.target = "62"
state.step = 0
ui.css(`.nums{display:grid;grid-template-columns:repeat(15,1fr)} .live{text-align:center;font-weight:bold} .out{text-align:center;color:#888888} .mid{text-align:center;font-weight:bold;background:var(--accent);color:#ffffff} .found{text-align:center;font-weight:bold;background:var(--ok);color:#000000}`)
function buildFrames() {
  const raw = String(state.target ?? "").trim(), t = Number(raw)
  if (!raw || !Number.isFinite(t)) return [{lo: 0, hi: 14, mid: -1, found: false, say: "Type a number to search for."}]
  let lo = 0, hi = 14
  const out = [{lo, hi, mid: -1, found: false, say: `Look for ${t} in indexes 0-14.`}]
  while (lo <= hi) {
    const mid = (lo + hi) >> 1, v = NUMS[mid]
    out.push({lo, hi, mid, found: v === t, say: `${out.length}. Middle of ${lo}-${hi} is index ${mid}: ` + (v === t ? `${v} = ${t}. Found!` : v < t ? `${v} < ${t}, so go right.` : `${v} > ${t}, so go left.`)})
    if (v === t) return out
    if (v < t) lo = mid + 1
    else hi = mid - 1
  }
  out.push({lo, hi, mid: -1, found: false, say: `Nothing is left: ${t} is not in the list.`})
  return out
}
ui.mount({
  describe() {
    const all = buildFrames(), at = Math.min(state.step, all.length - 1), f = all[at]
    return col([
      Input("target", "Target"),
      el("div", [
        ...NUMS.map((_, i) => el("div", String(i), {class: "out"})),
        ...NUMS.map((v, i) => el("div", i === f.mid ? `[${v}]` : String(v), {class: i === f.mid ? (f.found ? "found" : "mid") : i >= f.lo && i <= f.hi ? "live" : "out"})),
      ], {class: "nums"}),
      col(all.slice(0, at + 1).map((x, i) => text(x.say, {tone: x.found ? "success" : i === at ? "neutral" : "muted"}))),
      row([button("next", {text: "Next step", variant: "primary", disabled: at === all.length - 1}), button("back", {text: "Back", disabled: at === 0}), button("restart", "Restart")], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "change" || ev.key === "restart") state.step = 0
    if (ev.key === "next") state.step = Math.min(state.step + 1, buildFrames().length - 1)
    if (ev.key === "back") state.step = Math.max(0, state.step - 1)
  },
})
