state.a = "#nav .item a:hover"
state.b = "ul.menu > li:not(.active) a"

const compare = (x: number[], y: number[]) => x[0] - y[0] || x[1] - y[1] || x[2] - y[2]
const IDENT = /^[\w\u0080-\uffff-]+/

// Of a list, the most specific member.
function measure(s: string): number[] {
  const members = [[0, 0, 0]]
  let i = 0
  const ident = () => {
    const m = IDENT.exec(s.slice(i))
    if (!m) throw new Error("A name is missing or a character is out of place")
    i += m[0].length
    return m[0].toLowerCase()
  }
  while (i < s.length) {
    const c = s[i], score = members[members.length - 1]
    const add = (inner: string) => measure(inner).forEach((v, k) => { score[k] += v })
    if (c === ",") { members.push([0, 0, 0]); i++ }
    else if (/[\s>+~*|&]/.test(c)) i++
    else if (c === "#" || c === ".") { i++; ident(); score[c === "#" ? 0 : 1]++ }
    else if (c === "[") {
      i = s.indexOf("]", i) + 1
      if (!i) throw new Error("A [ is not closed")
      score[1]++
    } else if (c === ":") {
      const element = s[i + 1] === ":"
      i += element ? 2 : 1
      const name = ident()
      let inner = ""
      if (s[i] === "(") {
        const from = ++i
        for (let depth = 1; depth; i++) {
          if (i >= s.length) throw new Error("A ( is not closed")
          depth += s[i] === "(" ? 1 : s[i] === ")" ? -1 : 0
        }
        inner = s.slice(from, i - 1)
      }
      if (element || ["before", "after", "first-line", "first-letter"].includes(name)) { score[2]++; if (name === "slotted") add(inner) }
      else if (["is", "not", "has"].includes(name)) add(inner)
      else if (name !== "where") {
        score[1]++
        if (name === "host" || name === "host-context") add(inner)
        if (/^nth-(last-)?child$/.test(name)) add(/\sof\b(.*)/i.exec(inner)?.[1] ?? "")
      }
    } else { ident(); if (s[i] !== "|") score[2]++ }
  }
  return members.sort(compare)[members.length - 1]
}
function rated(s: string): {score?: number[], problem?: string} {
  if (!s.trim()) return {problem: "Type a selector"}
  try { return {score: measure(s.replace(/\\[0-9a-f]{1,6}\s?|\\./gi, "x").replace(/"[^"]*"|'[^']*'/g, "x").replace(/\/\*.*?\*\//g, ""))} }
  catch (e) { return {problem: (e as Error).message} }
}

ui.mount({
  describe() {
    const a = rated(state.a), b = rated(state.b)
    const fields = [Input("a", "Selector A"), Input("b", "Selector B")]
    if (!a.score || !b.score) return col([fields, [a, b].map((r, i) => text(`${"AB"[i]}: ${r.problem || r.score!.join(", ")}`, {tone: r.problem ? "warning" : "neutral"}))], {gap: "sm"})
    const order = compare(a.score, b.score), decider = ["IDs", "classes", "elements"][a.score.findIndex((v, k) => v !== b.score![k])]
    return col([
      fields,
      table([["A", ...a.score.map(String)], ["B", ...b.score.map(String)]], {cols: ["Selector", "IDs", "Classes, attributes, pseudo-classes", "Elements"]}),
      text(order ? `${order > 0 ? "A" : "B"} wins, on ${decider}.` : "A tie: the later rule wins.", {tone: order ? "success" : "info"}),
      (state.a + state.b).includes(",") && text("A list is scored by its most specific member.", {tone: "muted"}),
    ], {gap: "sm"})
  },
  onEvent() {},
})
