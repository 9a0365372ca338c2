const CARDS: Record<string, [string, string]> = {
  201: ["Created", "A new resource exists; Location says where."],
  202: ["Accepted", "Queued for processing, but not finished."],
  204: ["No Content", "Success, with no body."],
  301: ["Moved Permanently", "Use the new URL from now on; POST may become GET."],
  304: ["Not Modified", "Your cached copy is still good."],
  307: ["Temporary Redirect", "Repeat at the new URL with the same method and body."],
  401: ["Unauthorized", "Credentials are missing or invalid."],
  403: ["Forbidden", "The server understood, but you are not allowed."],
  409: ["Conflict", "The request clashes with the resource's current state."],
  422: ["Unprocessable Content", "Well formed, but its content is invalid."],
  429: ["Too Many Requests", "Rate limited; see Retry-After."],
  502: ["Bad Gateway", "A proxy got an invalid response from upstream."],
  503: ["Service Unavailable", "Overloaded or down for maintenance."],
  504: ["Gateway Timeout", "A proxy got no response from upstream in time."],
}
const TOTAL = Object.keys(CARDS).length

function deal() {
  const queue = Object.keys(CARDS)
  for (let i = queue.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1))
    ;[queue[i], queue[j]] = [queue[j], queue[i]]
  }
  state.queue = queue
  state.misses = {}
  state.shown = false
}
const hard = () => Object.keys(state.misses).sort((a, b) => state.misses[b] - state.misses[a]).map(c => `${c} ${CARDS[c][0]} (missed ${state.misses[c]}×)`)

deal()
ui.mount({
  describe() {
    const learned = TOTAL - state.queue.length, status = state.queue[0]
    const bar = progress(learned / TOTAL, {label: `${learned} of ${TOTAL} learned`})
    if (!status) {
      return col([
        bar,
        notice(hard().join(", ") || "You knew every card the first time.", {head: hard().length ? "The hard ones" : "All correct", tone: hard().length ? "info" : "success"}),
        row([button("send", {text: "Send my results", variant: "primary"}), button("again", "Start again")], {gap: "sm"}),
      ], {gap: "sm"})
    }
    return col([
      bar,
      card(state.shown ? [text(span(CARDS[status][0], "strong")), text(CARDS[status][1])] : [text(span("What does this code mean?", "muted"))], {head: `HTTP ${status}`}),
      row([
        state.shown ? [button("right", {text: "I knew it", variant: "primary"}), button("wrong", "I got it wrong")] : button("show", {text: "Show answer", variant: "primary"}),
        hard().length > 0 && button("send", "Send the hard ones so far"),
      ], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.key === "show") state.shown = true
    if ((ev.key === "right" || ev.key === "wrong") && state.shown) {
      const status = state.queue.shift()
      if (ev.key === "wrong") {
        state.misses[status] = (state.misses[status] ?? 0) + 1
        state.queue.splice(3, 0, status)
      }
      state.shown = false
    }
    if (ev.key === "again") deal()
    if (ev.key === "send") ui.post(`HTTP flashcards: I learned ${TOTAL - state.queue.length} of ${TOTAL}. ` + (hard().length ? `Hard ones: ${hard().join(", ")}.` : "None were hard."))
  },
})
