const questions = [
  {q: "On branch feature, what does git rebase main do?", options: ["Merges feature into main", "Replays feature's commits on top of main", "Moves main to feature's tip"], answer: 1, why: "Your commits are recreated on main's tip, with new hashes. main does not move."},
  {q: "Which command folds a commit into the previous one and discards its message?", options: ["squash", "reword", "fixup"], answer: 2, why: "fixup drops the message; squash lets you combine both."},
  {q: "You have resolved a conflict and staged the files. What next?", options: ["git rebase --continue", "git rebase --skip", "git merge --continue"], answer: 0, why: "--continue commits the resolution and goes on; --skip would drop the commit."},
  {q: "In a rebase conflict, which side is 'ours'?", options: ["Your commit being replayed", "The branch you are rebasing onto", "The common ancestor"], answer: 1, why: "HEAD is the new base plus what has been replayed so far. Your commit is 'theirs'."},
  {q: "What is the safest way to push a branch that you have rebased?", options: ["git push --force", "git pull, then git push", "git push --force-with-lease"], answer: 2, why: "It refuses if the remote has moved since you last fetched."},
]
state.index = 0
state.answers = []
const score = () => state.answers.filter((a, i) => a === questions[i].answer).length

ui.mount({
  describe() {
    if (state.index >= questions.length) {
      return col([
        text(span(`You scored ${score()} of ${questions.length}`, "strong")),
        ...questions.map((q, i) => {
          const right = state.answers[i] === q.answer
          return text([span(right ? "✓ " : "✗ ", right ? "success" : "error"), q.q])
        }),
        row([button("send", {text: "Send my score", variant: "primary"}), button("again", "Try again")], {gap: "sm"}),
      ], {gap: "sm"})
    }
    const q = questions[state.index]
    const picked = state.answers[state.index]
    return col([
      progress(state.index / questions.length, {label: `Question ${state.index + 1} of ${questions.length}`}),
      text(span(q.q, "strong")),
      picked === undefined
        ? col(q.options.map((o, i) => button(`pick${i}`, o)), {gap: "xs"})
        : col([
            notice(q.why, {head: picked === q.answer ? "Correct" : `The answer is: ${q.options[q.answer]}`, tone: picked === q.answer ? "success" : "error"}),
            button("next", {text: state.index === questions.length - 1 ? "See my score" : "Next", variant: "primary"}),
          ], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type !== "action") return
    if (ev.key.startsWith("pick") && state.answers.length === state.index) state.answers.push(Number(ev.key.slice(4)))
    if (ev.key === "next") state.index = state.answers.length
    if (ev.key === "again") { state.index = 0; state.answers = [] }
    if (ev.key === "send") {
      const missed = questions.filter((q, i) => state.answers[i] !== q.answer).map(q => q.q)
      ui.post(`I scored ${score()}/${questions.length} on the git rebase quiz.` + (missed.length ? ` I missed: ${missed.join(" | ")}` : ""))
    }
  },
})
