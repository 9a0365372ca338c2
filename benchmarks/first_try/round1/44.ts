state.array = "2, 5, 8, 12, 16, 23, 38, 56"
state.target = 56
state.fixed = false
state.step = 0
state.stepFor = ""

const values = (): number[] => String(state.array).split(/[\s,]+/).filter(Boolean).map(Number).filter(Number.isFinite).sort((a, b) => a - b).slice(0, 14)
const signature = () => JSON.stringify([state.array, state.target, state.fixed])
const current = () => (state.stepFor === signature() ? state.step : 0)

function trace() {
  const a = values(), target = Number(state.target), op = state.fixed ? "<=" : "<"
  const steps: {lo: number, hi: number, mid: number, note: string, tone: string}[] = []
  let lo = 0, hi = a.length - 1
  while (state.fixed ? lo <= hi : lo < hi) {
    const mid = (lo + hi) >> 1
    if (a[mid] === target) {
      steps.push({lo, hi, mid, note: `a[${mid}] is ${target}: return ${mid}.`, tone: "success"})
      return steps
    }
    const right = a[mid] < target
    steps.push({lo, hi, mid, note: `a[${mid}] = ${a[mid]} is ${right ? "below" : "above"} ${target}, so ${right ? `lo = ${mid + 1}` : `hi = ${mid - 1}`}.`, tone: "info"})
    if (right) lo = mid + 1
    else hi = mid - 1
  }
  const missed = a.includes(target)
  steps.push({lo, hi, mid: -1, tone: missed ? "error" : "success", note: `${lo} ${op} ${hi} is false: return -1. ` + (missed ? `Off by one: a[${lo}] = ${target} was never checked.` : `${target} is not in the array.`)})
  return steps
}

ui.css(`.cells { display: grid; grid-template-columns: repeat(14, 1fr); text-align: center }`)
ui.mount({
  describe() {
    const a = values(), steps = trace(), at = Math.min(current(), steps.length - 1), s = steps[at]
    return col([
      row([Input("array", "Array (sorted for you, up to 14)"), NumberInput("target", "Target")], {gap: "md"}),
      Toggle("fixed", "Use the fix: lo <= hi"),
      code(`while (lo ${state.fixed ? "<=" : "<"} hi) {\n  const mid = (lo + hi) >> 1\n  if (a[mid] === target) return mid\n  if (a[mid] < target) lo = mid + 1; else hi = mid - 1\n}`, "ts"),
      el("div", a.map((v, i) => col([
        text(span(String(i), "muted")),
        text(span(String(v), i === s.mid ? "mark" : i >= s.lo && i <= s.hi ? "strong" : "muted")),
        text((i === s.lo ? "L" : "") + (i === s.mid ? "M" : "") + (i === s.hi ? "H" : "") || " ", {tone: "accent"}),
      ], {gap: "none"})), {class: "cells"}),
      text(`lo=${s.lo} hi=${s.hi}. ${s.note}`, {tone: s.tone}),
      row([
        button("back", {text: "Back", disabled: at === 0}),
        button("next", {text: "Step", variant: "primary", disabled: at === steps.length - 1}),
        button("restart", "Restart"),
        text(span(`Step ${at + 1} of ${steps.length}`, "muted")),
      ], {gap: "sm"}),
    ], {gap: "xs"})
  },
  onEvent(ev) {
    if (ev.type !== "action") return
    let at = current()
    if (ev.key === "next") at = Math.min(at + 1, trace().length - 1)
    if (ev.key === "back") at = Math.max(at - 1, 0)
    if (ev.key === "restart") at = 0
    state.step = at
    state.stepFor = signature()
  },
})
