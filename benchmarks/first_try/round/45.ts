const DECK = [
  ["Create a branch named fix and switch to it", "git switch -c fix"],
  ["Undo the last commit, keeping its changes staged", "git reset --soft HEAD~1"],
  ["Unstage app.js, keeping your edits", "git restore --staged app.js"],
  ["Shelve your changes, including untracked files", "git stash -u"],
  ["Apply commit a1b2c3d to the current branch", "git cherry-pick a1b2c3d"],
]
state.at = 0
state.shown = false
state.missed = []
ui.mount({
  describe() {
    if (state.at >= DECK.length) return col([
      text(span(`You knew ${DECK.length - state.missed.length} of ${DECK.length}`, "strong")),
      state.missed.length > 0 && table(state.missed.map(i => DECK[i]), {cols: ["To practise", "Command"]}),
      row([button("send", {text: state.missed.length ? "Send those I didn't know" : "Send result", variant: "primary"}), button("again", "Start over")], {gap: "sm"}),
    ], {gap: "sm"})
    return col([
      card([text(DECK[state.at][0]), state.shown && code(DECK[state.at][1], "sh")], {head: `Card ${state.at + 1} of ${DECK.length}`}),
      row(state.shown ? [button("knew", "I knew it"), button("missed", "I didn't know")] : [button("reveal", {text: "Reveal", variant: "primary"})], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type !== "action") return
    if (ev.key === "reveal") state.shown = true
    if ((ev.key === "knew" || ev.key === "missed") && state.shown) {
      if (ev.key === "missed") state.missed.push(state.at)
      state.at++
      state.shown = false
    }
    if (ev.key === "again") { state.at = 0; state.shown = false; state.missed = [] }
    if (ev.key === "send") ui.post(state.missed.length ? "Git commands I didn't know:\n" + state.missed.map(i => `- ${DECK[i][1]} (${DECK[i][0]})`).join("\n") : "I knew all five git commands.")
  },
})
