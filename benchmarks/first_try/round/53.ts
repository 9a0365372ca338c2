state.csv = ""

function parseCsv(source: string) {
  const s = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n")
  const records: string[][] = []
  let record: string[] = [], cell = "", quoted = false
  for (let i = 0; i < s.length; i++) {
    const c = s[i]
    if (quoted) {
      if (c !== '"') cell += c
      else if (s[i + 1] === '"') { cell += '"'; i++ }
      else quoted = false
    } else if (c === '"' && !cell.trim()) { quoted = true; cell = "" }
    else if (c === ",") { record.push(cell); cell = "" }
    else if (c === "\n") { records.push([...record, cell]); record = []; cell = "" }
    else cell += c
  }
  records.push([...record, cell])
  return {records: records.filter(r => r.length > 1 || r[0].trim()), unclosed: quoted}
}
function toMarkdown(records: string[][]) {
  const width = records.reduce((w, r) => Math.max(w, r.length), 0)
  const line = (r: string[]) => "| " + Array.from({length: width}, (_, i) => (r[i] ?? "").trim().replace(/[\\|]/g, "\\$&").replace(/\n/g, "<br>")).join(" | ") + " |"
  return [line(records[0]), line(Array(width).fill("---")), ...records.slice(1).map(line)]
}

ui.mount({
  describe() {
    const {records, unclosed} = parseCsv(state.csv)
    const lines = records.length ? toMarkdown(records) : []
    return col([
      TextArea("csv", "Paste CSV (the first row is the header)"),
      unclosed && text("A quote is never closed.", {tone: "warning"}),
      lines.length > 0 && [
        code(lines.slice(0, 8).join("\n"), "markdown"),
        row([Button("Copy Markdown", copy(lines.join("\n"))), lines.length > 8 && text(`The copy has ${lines.length - 8} more rows.`, {tone: "muted"})], {gap: "sm"}),
      ],
    ], {gap: "sm"})
  },
  onEvent() {},
})
