state.source = ""
function inspect(src: string) {
  const lines = src.split(/\r?\n/), seen = new Map<string, number>(), found: string[][] = []
  for (let i = 0; i < lines.length; i++) {
    const line = lines[i].trim(), at = i + 1
    const add = (problem: string, detail: string) => found.push([String(at), problem, detail])
    if (!line || line.startsWith("#")) continue
    const m = /^(?:export\s+)?([A-Za-z_]\w*)\s*=(.*)$/.exec(line)
    if (!m) { add("Bad line", line.includes("=") ? "Invalid key name" : "No = sign"); continue }
    const key = m[1], raw = m[2].trim()
    if (seen.has(key)) add("Duplicate key", `${key}, first on line ${seen.get(key)}`)
    else seen.set(key, at)
    if (raw[0] === '"' || raw[0] === "'") {
      const quoted = raw[0] === '"' ? /^"((?:\\[\s\S]|[^"\\])*)"[ \t]*(?:#.*)?(?=\n|$)/ : /^'([^']*)'[ \t]*(?:#.*)?(?=\n|$)/
      const q = quoted.exec([raw, ...lines.slice(i + 1)].join("\n"))
      if (!q) add("Bad line", `${key}: unclosed quote, or text after it`)
      else {
        if (!q[1]) add("Empty value", key)
        i += q[0].split("\n").length - 1
      }
    } else if (!m[2].replace(/\s+#.*$/, "").trim()) add("Empty value", key)
  }
  return {found, keyCount: seen.size}
}
ui.mount({
  describe() {
    const {found, keyCount} = inspect(state.source)
    return col([
      TextArea("source", "Paste the .env text"),
      !!state.source.trim() && text(`Keys: ${keyCount} · Problems: ${found.length}`, {tone: found.length ? "warning" : "success"}),
      found.length > 0 && table(found, {cols: ["Line", "Problem", "Detail"]}),
    ], {gap: "sm"})
  },
  onEvent() {},
})
