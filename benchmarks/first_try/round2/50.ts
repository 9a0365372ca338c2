state.a = "kitten"
state.b = "sitting"
const SHOWN = 12, LIMIT = 200

ui.mount({
  describe() {
    const fields = row([Input("a", "From"), Input("b", "To")], {gap: "md"})
    const a = Array.from(String(state.a ?? "")), b = Array.from(String(state.b ?? ""))
    if (a.length > LIMIT || b.length > LIMIT) return col([fields, notice(`Keep each string within ${LIMIT} characters.`, {tone: "warning"})])
    const d: number[][] = []
    for (let i = 0; i <= a.length; i++) {
      d.push([])
      for (let j = 0; j <= b.length; j++) {
        d[i][j] = !i ? j : !j ? i : Math.min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1))
      }
    }
    const path = new Set(["0,0"])
    const edits: string[] = []
    for (let i = a.length, j = b.length; i || j;) {
      path.add(`${i},${j}`)
      if (i && j && d[i][j] === d[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1)) {
        i--; j--
        if (a[i] !== b[j]) edits.unshift(`replace "${a[i]}" with "${b[j]}"`)
      } else if (i && d[i][j] === d[i - 1][j] + 1) edits.unshift(`delete "${a[--i]}"`)
      else edits.unshift(`insert "${b[--j]}"`)
    }
    const show = (c: string) => c === " " ? "␣" : c
    const cells = d.slice(0, SHOWN + 1).map((r, i) => [
      span(i ? show(a[i - 1]) : "ε", "strong"),
      ...r.slice(0, SHOWN + 1).map((v, j) => span(String(v), path.has(`${i},${j}`) ? "strong mark" : "muted")),
    ])
    return col([
      fields,
      text(span(`Edit distance: ${d[a.length][b.length]}`, "strong")),
      table(cells, {cols: [" ", "ε", ...b.slice(0, SHOWN).map(show)]}),
      text(edits.length ? `Highlighted path: ${edits.join(", ")}` : "The strings are the same."),
      (a.length > SHOWN || b.length > SHOWN) && text(`The table shows the first ${SHOWN} characters of each.`, {tone: "muted"}),
    ], {gap: "xs"})
  },
  onEvent() {},
})
