state.name = "parseHTTPResponse body"
ui.mount({
  describe() {
    const words = state.name
      .replace(/(\p{Lu}+)(\p{Lu}\p{Ll})/gu, "$1 $2")
      .replace(/([\p{Ll}\d])(\p{Lu})/gu, "$1 $2")
      .toLowerCase().split(/[^\p{L}\d]+/u).filter(Boolean)
    const forms = [
      ["camelCase", words.map((w, i) => i ? w[0].toUpperCase() + w.slice(1) : w).join("")],
      ["snake_case", words.join("_")],
      ["kebab-case", words.join("-")],
    ]
    return col([
      Input("name", "Name"),
      words.length ? table(forms, {cols: ["Style", "Result"]}) : text(span("Type a name.", "muted")),
      words.length > 0 && row(forms.map(f => Button("Copy " + f[0], copy(f[1]))), {gap: "sm", wrap: true}),
    ], {gap: "sm"})
  },
  onEvent() {},
})
