state.a = "kitten"
state.b = "sitting"
ui.mount({
  describe() {
    const a = [...state.a].slice(0, 100), b = [...state.b].slice(0, 100)
    const d = Array.from({length: a.length + 1}, (_, i) => Array.from({length: b.length + 1}, (_, j) => i + j))
    const cost = (i: number, j: number) => a[i - 1] === b[j - 1] ? 0 : 1
    for (let i = 1; i <= a.length; i++)
      for (let j = 1; j <= b.length; j++) d[i][j] = Math.min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + cost(i, j))
    const path = new Set(["0,0"])
    for (let i = a.length, j = b.length; i || j;) {
      path.add(`${i},${j}`)
      if (i && j && d[i][j] === d[i - 1][j - 1] + cost(i, j)) { i--; j-- }
      else if (i && d[i][j] === d[i - 1][j] + 1) i--
      else j--
    }
    return col([
      Columns([Input("a", "First word"), Input("b", "Second word")]),
      text([span(`Edit distance: ${d[a.length][b.length]}`, "strong"), span("  One cheapest path is marked.", "muted")]),
      a.length > 16 || b.length > 16
        ? text("The table shows for words of up to 16 letters. Only the first 100 letters are compared.", {tone: "muted"})
        : table(d.map((r, i) => [span(i ? a[i - 1] : "ε", "strong"), ...r.map((v, j) => span(String(v), path.has(`${i},${j}`) ? "mark" : "muted"))]), {cols: [" ", "ε", ...b]}),
    ], {gap: "sm"})
  },
  onEvent() {},
})
