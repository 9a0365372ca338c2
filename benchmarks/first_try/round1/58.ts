state.range = "^1.2.0"
state.versions = "0.2.3 0.2.9 0.3.0 1.0.0 1.2.0 1.2.7 1.3.0-beta.1 1.9.4 2.0.0 2.1.0 2.1.8 2.2.0 3.0.0"
const EXAMPLES = ["^1.2.0", "~2.1", "^0.2.3", ">=1.2 <2.1", "1.x || 3", "1.2 - 2.1"]

type Version = {nums: number[], pre: string}
type Bound = {op: string, v: Version}

function parse(s: string): Version | null {
  const m = /^v?(\d+|[x*])(?:\.(\d+|[x*]))?(?:\.(\d+|[x*]))?(?:-([\w.-]+))?(?:\+[\w.-]+)?$/i.exec(s)
  if (!m) return null
  const nums: number[] = []
  for (const p of m.slice(1, 4)) {
    if (!p || !/^\d/.test(p)) break
    nums.push(Number(p))
  }
  return {nums, pre: nums.length === 3 ? m[4] ?? "" : ""}
}
function compare(a: Version, b: Version) {
  for (let i = 0; i < 3; i++) if (a.nums[i] !== b.nums[i]) return a.nums[i] - b.nums[i]
  if (!a.pre || !b.pre) return (a.pre ? 0 : 1) - (b.pre ? 0 : 1)
  const x = a.pre.split("."), y = b.pre.split(".")
  for (let i = 0; i < Math.min(x.length, y.length); i++) {
    if (x[i] === y[i]) continue
    const nx = /^\d+$/.test(x[i]), ny = /^\d+$/.test(y[i])
    return nx && ny ? Number(x[i]) - Number(y[i]) : nx ? -1 : ny ? 1 : x[i] < y[i] ? -1 : 1
  }
  return x.length - y.length
}
const show = (v: Version) => v.nums.join(".") + (v.pre ? "-" + v.pre : "")

function bounds(term: string): Bound[] {
  const [, op = "=", rest] = /^(\^|~|>=|<=|>|<|=)?(.*)$/.exec(term)!
  const p = parse(rest)
  if (!p) throw new Error(`Cannot read "${term}".`)
  const size = p.nums.length
  const low = {nums: [0, 1, 2].map(i => p.nums[i] ?? 0), pre: p.pre}
  const bump = (at: number) => ({nums: low.nums.map((x, i) => (i < at ? x : i === at ? x + 1 : 0)), pre: ""})
  const upTo = (at: number) => [{op: ">=", v: low}, {op: "<", v: bump(at)}]
  if (!size) return [{op: op === "<" || op === ">" ? "<" : ">=", v: low}]
  if (op === "^") {
    const first = p.nums.findIndex(x => x > 0)
    return upTo(first < 0 ? size - 1 : first)
  }
  if (op === "~") return upTo(Math.min(size - 1, 1))
  if (size === 3 || op === ">=" || op === "<") return [{op, v: low}]
  if (op === "=") return upTo(size - 1)
  return [{op: op === ">" ? ">=" : "<", v: bump(size - 1)}]
}
function expand(source: string): Bound[][] {
  return source.split("||").map(part => (part.trim() || "*").replace(/^(\S+)\s+-\s+(\S+)$/, ">=$1 <=$2").replace(/([<>=^~])\s+/g, "$1").split(/\s+/).flatMap(bounds))
}
function satisfies(v: Version, all: Bound[]) {
  if (v.pre && !all.some(b => b.v.pre && b.v.nums.join() === v.nums.join())) return false
  return all.every(b => {
    const c = compare(v, b.v)
    return {"=": c === 0, ">": c > 0, ">=": c >= 0, "<": c < 0, "<=": c <= 0}[b.op]
  })
}

function result() {
  let sets: Bound[][]
  try { sets = expand(String(state.range)) } catch (e) { return notice(e.message, {head: "Invalid range", tone: "warning"}) }
  const words = String(state.versions).split(/[\s,]+/).filter(Boolean)
  const valid = (w: string) => parse(w)?.nums.length === 3
  const versions = words.filter(valid).map(w => parse(w)!).sort(compare)
  const skipped = words.filter(w => !valid(w))
  const hits = versions.filter(v => sets.some(s => satisfies(v, s)))
  return col([
    kv({
      Means: sets.map(s => s.map(b => b.op + show(b.v)).join(" ")).join(" || "),
      Matches: `${hits.length} of ${versions.length}`,
      Highest: hits.length ? show(hits[hits.length - 1]) : "none",
    }),
    row(versions.map(v => badge(`${hits.includes(v) ? "✓" : "✗"} ${show(v)}`, {tone: hits.includes(v) ? "success" : "muted"})), {gap: "sm", wrap: true}),
    skipped.length > 0 && text(`Not full versions: ${skipped.join(", ")}`, {tone: "warning"}),
    text(span("npm's rules: a prerelease matches only if the range names one of that version.", "muted")),
  ], {gap: "sm"})
}

ui.mount({
  describe: () => col([
    Input("range", "Range"),
    row(EXAMPLES.map((e, i) => button(`example${i}`, e)), {gap: "xs", wrap: true}),
    Input("versions", "Versions"),
    result(),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.key?.startsWith("example")) state.range = EXAMPLES[Number(ev.key.slice(7))]
  },
})
