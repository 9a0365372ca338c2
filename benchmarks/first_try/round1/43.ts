state.expr = "*/15 9-17 * * 1-5"

const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
const MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December"]
const FIELDS = [
  {name: "minute", lo: 0, hi: 59, names: [] as string[]},
  {name: "hour", lo: 0, hi: 23, names: []},
  {name: "day of month", lo: 1, hi: 31, names: []},
  {name: "month", lo: 1, hi: 12, names: MONTHS},
  {name: "weekday", lo: 0, hi: 7, names: DAYS},
]
const MACROS: Record<string, string> = {
  "@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *",
}
const pad = (v: number) => String(v).padStart(2, "0")

function parseField(src: string, index: number): number[] {
  const f = FIELDS[index]
  const value = (s: string) => {
    const at = f.names.findIndex(x => x.slice(0, 3).toLowerCase() === s.toLowerCase())
    const v = at >= 0 ? at + f.lo : /^\d+$/.test(s) ? Number(s) : NaN
    if (!(v >= f.lo && v <= f.hi)) throw new Error(`"${s}" is not a valid ${f.name} (${f.lo}-${f.hi}).`)
    return v
  }
  const out = new Set<number>()
  for (const part of src.split(",")) {
    const m = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(part)
    if (!m) throw new Error(`Cannot read "${part}" in the ${f.name} field.`)
    const from = m[1] ? value(m[1]) : f.lo
    const to = m[2] ? value(m[2]) : m[1] && !m[3] ? from : f.hi
    const step = m[3] ? Number(m[3]) : 1
    if (step < 1 || to < from) throw new Error(`"${part}" is an empty range.`)
    for (let v = from; v <= to; v += step) out.add(index === 4 ? v % 7 : v)
  }
  return [...out].sort((a, b) => a - b)
}

function spell(values: number[], label: (v: number) => string = String) {
  if (values.length > 2 && values[values.length - 1] - values[0] === values.length - 1)
    return `${label(values[0])} to ${label(values[values.length - 1])}`
  return values.map(label).join(", ")
}

function explain() {
  const src = String(state.expr).trim()
  const parts = (MACROS[src] ?? src).split(/\s+/)
  if (parts.length !== 5) throw new Error("Give five fields: minute, hour, day of month, month and weekday.")
  const [mins, hours, dates, months, days] = parts.map(parseField)
  const either = !parts[2].startsWith("*") && !parts[4].startsWith("*")
  const time = mins.length === 1 && hours.length === 1
    ? `At ${pad(hours[0])}:${pad(mins[0])}`
    : `${mins.length === 60 ? "Every minute" : "At minute " + spell(mins)} of ${hours.length === 24 ? "every hour" : "hour " + spell(hours)}`
  const on = [
    dates.length < 31 && `on day ${spell(dates)} of the month`,
    days.length < 7 && `on ${spell(days, d => DAYS[d])}`,
  ].filter(Boolean).join(either ? " or " : " and ") || "every day"
  const meaning = `${time}, ${on}${months.length < 12 ? ", in " + spell(months, m => MONTHS[m - 1]) : ""}.`

  const now = Date.now()
  const today = now - now % 864e5
  const runs: string[][] = []
  for (let i = 0; i < 366 * 21 && runs.length < 5; i++) {
    const d = new Date(today + i * 864e5)
    if (!months.includes(d.getUTCMonth() + 1)) continue
    const a = dates.includes(d.getUTCDate()), b = days.includes(d.getUTCDay())
    if (!(either ? a || b : a && b)) continue
    for (const h of hours) for (const m of mins)
      if (runs.length < 5 && d.getTime() + (h * 60 + m) * 6e4 > now)
        runs.push([DAYS[d.getUTCDay()], d.toISOString().slice(0, 10), `${pad(h)}:${pad(m)}`])
  }
  return [
    text(span(meaning, "strong")),
    runs.length ? table(runs, {cols: ["Next runs", "Date", "Time (UTC)"]}) : notice("This schedule never runs.", {tone: "warning"}),
  ]
}

ui.mount({
  describe() {
    let body
    try {
      body = explain()
    } catch (e) {
      body = [notice((e as Error).message, {head: "Invalid expression", tone: "error"})]
    }
    return col([Input("expr", "Cron expression (minute hour day month weekday)"), body], {gap: "sm"})
  },
  onEvent() {},
})
