const DECK = [
  ["201", "Created", "The request made a new resource."],
  ["204", "No Content", "It worked, and there is no body."],
  ["304", "Not Modified", "Your cached copy is still good."],
  ["401", "Unauthorized", "Credentials are missing or invalid."],
  ["403", "Forbidden", "The server understood, and refuses."],
  ["409", "Conflict", "It clashes with the resource's present state."],
  ["429", "Too Many Requests", "You are rate limited; see Retry-After."],
  ["502", "Bad Gateway", "A proxy got an invalid answer from upstream."],
]
function startOver() { state.at = 0; state.revealed = false; state.missed = [] }
startOver()
const missedNames = () => state.missed.map((i: number) => `${DECK[i][0]} ${DECK[i][1]}`)

ui.mount({
  describe() {
    if (state.at >= DECK.length) return col([
      text(span(`You knew ${DECK.length - state.missed.length} of ${DECK.length}.`, "strong")),
      col(missedNames().map((m: string) => text("✗ " + m)), {gap: "none"}),
      row([button("send", {text: state.missed.length ? "Send those I missed" : "Send result", variant: "primary"}), button("again", "Start over")], {gap: "sm"}),
    ], {gap: "sm"})
    const [status, name, meaning] = DECK[state.at]
    return col([
      progress(state.at / DECK.length, {label: `Card ${state.at + 1} of ${DECK.length}`}),
      card([state.revealed ? text([span(name + ". ", "strong"), meaning]) : text("What does it mean?", {tone: "muted"})], {head: "HTTP " + status}),
      row(state.revealed ? [button("knew", "I knew it"), button("missed", "I missed it")] : [button("reveal", {text: "Reveal", variant: "primary"})], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.key === "reveal") state.revealed = true
    if (state.revealed && (ev.key === "knew" || ev.key === "missed")) {
      if (ev.key === "missed") state.missed.push(state.at)
      state.at++
      state.revealed = false
    }
    if (ev.key === "again") startOver()
    if (ev.key === "send") ui.post(state.missed.length ? "The HTTP status codes that I missed: " + missedNames().join(", ") : "I knew all eight HTTP status codes.")
  },
})
