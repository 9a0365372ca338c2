const M = 64
const K = 3
state.words = ["apple", "banana", "cherry", "grape", "lemon"]
state.probe = ""

function positions(word: string): number[] {
  return Array.from({length: K}, (_, seed) => {
    let h = 2166136261 ^ Math.imul(seed + 1, 0x9e3779b1)
    for (let i = 0; i < word.length; i++) h = Math.imul(h ^ word.charCodeAt(i), 16777619)
    h = Math.imul(h ^ (h >>> 16), 0x85ebca6b)
    return ((h ^ (h >>> 13)) >>> 0) % M
  })
}
const filled = () => new Set<number>(state.words.flatMap((w: string) => positions(w)))

ui.css(`
.bits { display: grid; grid-template-columns: repeat(16, 1fr); gap: 3px }
.bit { text-align: center; padding: 4px 0; background: #3a3a3a; color: #bbbbbb }
.on { background: var(--accent); color: #ffffff }
.hit { background: var(--ok); color: #000000; font-weight: bold }
.miss { background: var(--bad); color: #ffffff; font-weight: bold }
`)

ui.mount({
  describe() {
    const bits = filled()
    const probe = String(state.probe ?? "").trim().toLowerCase()
    const at = probe ? positions(probe) : []
    const verdict = !probe ? text("Type a word to test it.", {tone: "muted"})
      : !at.every(i => bits.has(i)) ? text(`Definitely absent: bits ${at.join(", ")} are not all set.`, {tone: "info"})
      : state.words.includes(probe) ? text(`True positive: you added it (bits ${at.join(", ")}).`, {tone: "success"})
      : text(`False positive: other words set bits ${at.join(", ")}.`, {tone: "warning"})
    return col([
      row([input("add", {label: "Add words (Enter)", placeholder: "mango peach", text: ""}), Input("probe", "Test a word")], {gap: "md"}),
      el("div", Array.from({length: M}, (_, i) => el("div", bits.has(i) ? "1" : "0", {
        class: "bit " + (at.includes(i) ? (bits.has(i) ? "hit" : "miss") : bits.has(i) ? "on" : ""),
      })), {class: "bits"}),
      verdict,
      kv({Words: state.words.join(", ") || "none", "Bits set": `${bits.size} of ${M}, with ${K} hashes`, "False positive chance": (100 * (bits.size / M) ** K).toFixed(1) + "%"}),
      row([button("find", {text: "Find a false positive", disabled: !bits.size}), button("clear", "Clear")], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "send" && ev.key === "add") {
      state.words = [...new Set([...state.words, ...ev.text.toLowerCase().split(/[\s,]+/).filter(Boolean)])]
    }
    if (ev.type !== "action") return
    if (ev.key === "clear") { state.words = []; state.probe = "" }
    if (ev.key === "find") {
      const bits = filled()
      const pick = (s: string) => s[Math.floor(Math.random() * s.length)]
      for (let tries = 0; tries < 5000; tries++) {
        const w = [0, 1, 2].map(() => pick("bdfgklmnprstvz") + pick("aeiou")).join("")
        state.probe = w
        if (!state.words.includes(w) && positions(w).every(i => bits.has(i))) break
      }
    }
  },
})
