state.source = ""
state.sorted = false
state.dedupe = false
state.trimmed = false
ui.mount({
  describe() {
    const before: string[] = state.source ? state.source.replace(/\r?\n$/, "").split(/\r?\n/) : []
    let out = [...before]
    if (state.trimmed) out = out.map(l => l.trim())
    if (state.dedupe) out = [...new Set(out)]
    if (state.sorted) out.sort((x, y) => x.localeCompare(y))
    return col([
      TextArea("source", "Paste lines"),
      Columns([Toggle("sorted", "Sort"), Toggle("dedupe", "Drop duplicates"), Toggle("trimmed", "Trim")]),
      out.length > 0 && [
        code(out.slice(0, 7).join("\n"), "text"),
        text(`${before.length} lines in, ${out.length} out${out.length > 7 ? "; the first 7 are shown, and all are copied" : ""}`, {tone: "muted"}),
        Button("Copy result", copy(out.join("\n"))),
      ],
    ])
  },
  onEvent() {},
})
