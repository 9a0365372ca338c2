const SEMVER = String.raw`^v?(?<major>0|[1-9]\d*)\.(?<minor>0|[1-9]\d*)\.(?<patch>0|[1-9]\d*)(?:-(?<pre>[0-9A-Za-z.-]+))?(?:\+(?<build>[0-9A-Za-z.-]+))?$`
const SAMPLES = ["1.2.3", "v10.0.1", "2.0.0-rc.1", "1.0.0-beta+exp.5114f85", "1.2", "01.2.3"]
state.pattern = SEMVER
state.samples = [...SAMPLES]

function results() {
  let re: RegExp
  try {
    re = new RegExp(state.pattern)
  } catch (e) {
    return notice(String((e as Error).message), {head: "Invalid pattern", tone: "error"})
  }
  // An empty alternative always matches, which reveals the pattern's groups.
  const probe = new RegExp(state.pattern + "|").exec("")!
  const names = Object.keys(probe.groups ?? {})
  const named = names.length === probe.length - 1
  const heads = named ? names : probe.slice(1).map((_, i) => `$${i + 1}`)
  const rows = state.samples.map((s: string) => {
    const m = re.exec(s)
    return [s, m ? span("match", "success") : span("no match", "muted"), ...heads.map((_, i) => m?.[i + 1] ?? "")]
  })
  return table(rows, {cols: ["Sample", "Result", ...heads]})
}

ui.mount({
  describe: () => col([
    Input("pattern", "Pattern"),
    results(),
    input("sample", {label: "Add a sample", placeholder: "3.1.4-alpha, then Enter", text: ""}),
    row([button("use", {text: "Use this pattern", variant: "primary"}), button("reset", "Reset")], {gap: "sm"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.key === "sample" && ev.type === "send" && ev.text) state.samples = [...state.samples, ev.text].slice(-9)
    if (ev.key === "reset") {
      state.pattern = SEMVER
      state.samples = [...SAMPLES]
    }
    if (ev.key === "use") ui.post(`Use this regex for semantic versions: ${state.pattern}`)
  },
})
