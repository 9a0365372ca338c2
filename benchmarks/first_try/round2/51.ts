state.rootName = "Root"
state.source = '{"id": 1, "name": "Ada", "tags": ["admin"], "orders": [{"id": 7, "total": 12.5}, {"id": 8, "total": 3, "note": null}]}'

function pascal(s: string) {
  const name = s.split(/[^A-Za-z0-9]+/).filter(Boolean).map(w => w[0].toUpperCase() + w.slice(1)).join("")
  return /^[A-Z]/.test(name) ? name : "Type" + name
}
const isObject = (v: any) => v !== null && typeof v === "object" && !Array.isArray(v)

function generate(value: any, root: string): string {
  const blocks: string[] = []
  const used = new Set<string>()
  function typeOf(values: any[], hint: string): string {
    const parts = new Set<string>()
    const objects = values.filter(isObject)
    const arrays = values.filter(v => Array.isArray(v))
    if (objects.length) {
      let name = hint
      for (let i = 2; used.has(name); i++) name = hint + i
      used.add(name)
      const slot = blocks.push("") - 1
      const keys = [...new Set<string>(objects.flatMap(o => Object.keys(o)))]
      const lines = keys.map(k => {
        const having = objects.filter(o => Object.prototype.hasOwnProperty.call(o, k))
        const label = /^[A-Za-z_$][\w$]*$/.test(k) ? k : JSON.stringify(k)
        return `  ${label}${having.length < objects.length ? "?" : ""}: ${typeOf(having.map(o => o[k]), pascal(k))};`
      })
      blocks[slot] = [`export interface ${name} {`, ...lines, "}"].join("\n")
      parts.add(name)
    }
    if (arrays.length) {
      const inner = typeOf(arrays.flat(), /[^su]s$/.test(hint) ? hint.replace(/ies$/, "y").replace(/s$/, "") : hint + "Item")
      parts.add(inner.includes(" | ") ? `(${inner})[]` : inner + "[]")
    }
    for (const v of values) if (typeof v !== "object") parts.add(typeof v)
    if (values.includes(null)) parts.add("null")
    return [...parts].join(" | ") || "unknown"
  }
  if (!isObject(value)) used.add(root)
  const top = typeOf([value], root)
  if (!isObject(value)) blocks.unshift(`export type ${root} = ${top};`)
  return blocks.join("\n\n")
}

function convert() {
  try {
    return {output: generate(JSON.parse(state.source), pascal(state.rootName || "Root")), error: ""}
  } catch (e: any) {
    return {output: "", error: String(e.message)}
  }
}

ui.mount({
  describe() {
    const r = convert()
    return col([
      TextArea("source", "Paste JSON"),
      Input("rootName", "Root type name"),
      r.error ? notice(r.error, {head: "Not valid JSON", tone: "error"}) : code(r.output, "typescript"),
      button("send", {text: "Send interfaces", variant: "primary", disabled: !r.output}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "action" && ev.key === "send") {
      const r = convert()
      if (r.output) ui.post("Here are the interfaces for my JSON:\n```ts\n" + r.output + "\n```")
    }
  },
})
