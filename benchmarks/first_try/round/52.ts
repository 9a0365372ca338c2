state.src = ""
state.indent = "2"
function result() {
  if (!state.src.trim()) return text(span("Paste JSON above.", "muted"))
  try {
    const pretty = JSON.stringify(JSON.parse(state.src), null, Number(state.indent))
    return col([row([badge("Valid JSON", {tone: "success"}), Button("Copy", copy(pretty))], {gap: "sm"}), code(pretty, "json")])
  } catch (e) {
    return notice(String(e.message), {head: "Invalid JSON", tone: "error"})
  }
}
ui.mount({
  describe: () => col([TextArea("src", "JSON"), Segmented("indent", "Indent", ["2", "4"]), result()], {gap: "sm"}),
  onEvent() {},
})
