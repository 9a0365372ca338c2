state.before = ""
state.after = ""
const MOST = 1000
const wordsOf = (s: string) => s.split(/\s+/).filter(Boolean)

function compareWords(a: string[], b: string[]) {
  const common = Array.from({length: a.length + 1}, () => new Uint16Array(b.length + 1))
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1])
  const runs: {kind: string, words: string[]}[] = []
  const put = (kind: string, word: string) => {
    const last = runs[runs.length - 1]
    if (last && last.kind === kind) last.words.push(word)
    else runs.push({kind, words: [word]})
  }
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    if (i < a.length && a[i] === b[j]) { put("same", a[i++]); j++ }
    else if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) put("removed", a[i++])
    else put("added", b[j++])
  }
  return {runs, kept: common[0][0]}
}

ui.mount({
  describe() {
    const fields = Columns([TextArea("before", "Before"), TextArea("after", "After")])
    const a = wordsOf(state.before), b = wordsOf(state.after)
    if (!a.length || !b.length) return col([fields, text("Paste both versions.", {tone: "muted"})], {gap: "sm"})
    if (a.length > MOST || b.length > MOST) return col([fields, text(`Keep each version to ${MOST} words.`, {tone: "warning"})], {gap: "sm"})
    const {runs, kept} = compareWords(a, b)
    return col([
      fields,
      text([span(`${b.length - kept} added`, "success"), " · ", span(`${a.length - kept} removed`, "error"), ` · ${kept} unchanged`]),
      text(runs.flatMap(r => {
        const s = r.words.join(" ")
        return [r.kind === "added" ? span(`[+${s}]`, "success") : r.kind === "removed" ? span(`[-${s}]`, "error") : s, " "]
      })),
    ], {gap: "sm"})
  },
  onEvent() {},
})
