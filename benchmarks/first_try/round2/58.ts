state.a = "#nav .item > a:hover"
state.b = "ul li:not(.active, .new) a::before"

const IDENT = /^(?:[\w\-\u0080-\uffff]|\\.)+/
const compare = (x: number[], y: number[]) => x[0] - y[0] || x[1] - y[1] || x[2] - y[2]

// The index of the first `stop` outside brackets and quotes, or -1.
function scan(s: string, from: number, stop: string) {
  let depth = 0, quote = ""
  for (let i = from; i < s.length; i++) {
    const c = s[i]
    if (c === "\\") i++
    else if (quote) { if (c === quote) quote = "" }
    else if (c === '"' || c === "'") quote = c
    else if (!depth && c === stop) return i
    else if (c === "(" || c === "[") depth++
    else if (c === ")" || c === "]") depth--
  }
  return -1
}

function highest(s: string): number[] {
  const comma = scan(s, 0, ",")
  if (comma < 0) return score(s)
  const first = score(s.slice(0, comma)), rest = highest(s.slice(comma + 1))
  return compare(first, rest) >= 0 ? first : rest
}

function score(s: string): number[] {
  const total = [0, 0, 0]
  const add = (x: number[]) => x.forEach((v, k) => { total[k] += v })
  let i = 0
  const ident = () => {
    const m = s.slice(i).match(IDENT)
    if (!m) throw new Error(i < s.length ? `unexpected "${s[i]}"` : "a name is missing at the end")
    i += m[0].length
    return m[0].toLowerCase()
  }
  const inside = (close: string) => {
    const end = scan(s, i + 1, close)
    if (end < 0) throw new Error(`missing "${close}"`)
    const body = s.slice(i + 1, end)
    i = end + 1
    return body
  }
  while (i < s.length) {
    const c = s[i]
    if (/[\s>+~*|&]/.test(c)) i++
    else if (c === "#") { i++; ident(); total[0]++ }
    else if (c === ".") { i++; ident(); total[1]++ }
    else if (c === "[") { inside("]"); total[1]++ }
    else if (c === ":") {
      const double = s[i + 1] === ":"
      i += double ? 2 : 1
      const name = ident()
      const arg = s[i] === "(" ? inside(")") : ""
      if (double || ["before", "after", "first-line", "first-letter"].includes(name)) {
        total[2]++
        if (name === "slotted") add(highest(arg))
      } else if (["is", "not", "has"].includes(name)) add(highest(arg))
      else if (name !== "where") {
        total[1]++
        const filter = arg.match(/\sof\s(.+)/)
        if (name.startsWith("nth-") && filter) add(highest(filter[1]))
        if (name.startsWith("host")) add(highest(arg))
      }
    } else { ident(); if (s[i] !== "|") total[2]++ }
  }
  return total
}

ui.mount({
  describe() {
    const good: {name: string, value: number[]}[] = []
    const errors: string[] = []
    for (const [name, raw] of [["A", state.a], ["B", state.b]]) {
      const s = String(raw ?? "").trim()
      if (!s) continue
      try { good.push({name, value: highest(s)}) } catch (e) { errors.push(`${name}: ${(e as Error).message}`) }
    }
    let verdict = ""
    if (good.length === 2) {
      const [x, y] = good.map(g => g.value)
      const k = x.findIndex((v, j) => v !== y[j])
      verdict = k < 0 ? "A tie: the later rule wins." : `${x[k] > y[k] ? "A" : "B"} wins, on ${["IDs", "classes", "elements"][k]}.`
    }
    return col([
      Input("a", "Selector A"),
      Input("b", "Selector B (optional)"),
      errors.map(e => text(e, {tone: "error"})),
      good.length > 0 && table(good.map(g => [g.name, ...g.value.map(String), span(`(${g.value.join(", ")})`, "strong")]), {cols: ["Selector", "IDs", "Classes", "Elements", "Specificity"]}),
      verdict !== "" && notice(verdict, {tone: "success"}),
      text("Classes include attributes and pseudo-classes. A comma list scores as its highest member.", {tone: "muted"}),
    ], {gap: "xs"})
  },
  onEvent() {},
})
