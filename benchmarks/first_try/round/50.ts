state.capacity = 10
state.refill = 1
function refillAll() { state.tokens = state.capacity; state.allowed = 0; state.rejected = 0; state.last = "" }
refillAll()
ui.mount({
  describe: () => col([
    Slider("capacity", "Capacity", 1, 20, {step: 1}),
    Slider("refill", "Tokens added each second", 1, 10, {step: 1}),
    meter(state.tokens / state.capacity, {label: "Tokens", detail: `${state.tokens} of ${state.capacity}`}),
    row([button("request", {text: "Send request", variant: "primary"}), button("clear", "Reset")], {gap: "sm"}),
    text(`Allowed ${state.allowed} · Rejected ${state.rejected}`),
    state.last === "ok" && text("Last request: allowed, one token spent", {tone: "success"}),
    state.last === "no" && text("Last request: rejected, the bucket was empty", {tone: "error"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type === "tick") state.tokens += state.refill
    state.tokens = Math.min(state.tokens, state.capacity)
    if (ev.key === "clear") refillAll()
    if (ev.key === "request") {
      if (state.tokens >= 1) { state.tokens--; state.allowed++; state.last = "ok" }
      else { state.rejected++; state.last = "no" }
    }
  },
})
ui.every(1000)
