state.cron = "*/15 9-17 * * 1-5"
const FIELDS = [
  {head: "Minute", unit: "minute", lo: 0, hi: 59, names: []},
  {head: "Hour", unit: "hour", lo: 0, hi: 23, names: []},
  {head: "Day of month", unit: "day", lo: 1, hi: 31, names: []},
  {head: "Month", unit: "month", lo: 1, hi: 12, names: "January February March April May June July August September October November December".split(" ")},
  {head: "Day of week", unit: "day", lo: 0, hi: 7, names: "Sunday Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ")},
]
const MACROS = {"@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *", "@monthly": "0 0 1 * *", "@weekly": "0 0 * * 0", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@hourly": "0 * * * *"}
function parseValue(s, f) {
  const i = f.names.findIndex(x => x.slice(0, 3).toLowerCase() === s.toLowerCase())
  const v = i >= 0 ? i + f.lo : /^\d+$/.test(s) ? Number(s) : NaN
  if (!(v >= f.lo && v <= f.hi)) throw new Error(`"${s}" is not within ${f.lo}-${f.hi}`)
  return v
}
function explainPart(p, f) {
  const m = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(p)
  if (!m) throw new Error(`Cannot read "${p}"`)
  const step = m[3] ? Number(m[3]) : 1
  if (step < 1) throw new Error("A step must be at least 1")
  const say = v => f.names.length ? f.names[v - f.lo] : `${f.unit} ${v}`
  const each = step === 1 ? `every ${f.unit}` : `every ${step} ${f.unit}s`
  if (!m[1]) return step === 1 ? each : `${each}, starting from ${say(f.lo)}`
  const a = parseValue(m[1], f)
  if (!m[2] && !m[3]) return say(a)
  let b = m[2] ? parseValue(m[2], f) : f.hi
  if (f.hi === 7 && b === 0 && a > 0) b = 7
  if (b < a) throw new Error("The range runs backwards")
  return `${each} from ${say(a)} through ${say(b)}`
}
function explainLine() {
  const parts = String(state.cron ?? "").trim().split(/\s+/).filter(Boolean)
  if (parts[0] === "@reboot") return [text("Runs once, at startup.")]
  if (parts.length && parts[0][0] === "@" && MACROS[parts[0]]) parts.splice(0, 1, ...MACROS[parts[0]].split(" "))
  const lines = FIELDS.map((f, i) => {
    if (!parts[i]) return [f.head, "", span("Missing", "warning")]
    try {
      return [f.head, parts[i], parts[i].split(",").map(p => explainPart(p, f)).join(" and ")]
    } catch (e) {
      return [f.head, parts[i], span(e.message, "error")]
    }
  })
  return [
    table(lines, {cols: ["Field", "Value", "Meaning"]}),
    parts.length > 5 && text("Command: " + parts.slice(5).join(" ")),
    parts.length >= 5 && parts[2][0] !== "*" && parts[4][0] !== "*" && text("Both day fields are set: it runs when either matches.", {tone: "info"}),
  ]
}
ui.mount({
  describe: () => col([Input("cron", "Cron line (five fields)"), explainLine()], {gap: "sm"}),
  onEvent() {},
})
