const questions = [
  {topic: "mutable defaults", src: "def add(x, xs=[]):\n    xs.append(x)\n    return xs\n\nadd(1)\nprint(add(2))", options: ["[2]", "[1, 2]", "TypeError"], answer: 1, why: "A default is evaluated once, when the function is defined, so the calls share one list. Default to `None` instead."},
  {topic: "late binding", src: "fs = [lambda: i for i in range(3)]\nprint([f() for f in fs])", options: ["[0, 1, 2]", "[3, 3, 3]", "[2, 2, 2]"], answer: 2, why: "A closure looks `i` up when it is called, after the loop has ended. Capture it with `lambda i=i: i`."},
  {topic: "list aliasing", src: "grid = [[0] * 2] * 2\ngrid[0][0] = 1\nprint(grid)", options: ["[[1, 0], [1, 0]]", "[[1, 0], [0, 0]]", "[[1, 1], [0, 0]]"], answer: 0, why: "`*` repeats references, so both rows are the same list. Build the rows with a comprehension."},
  {topic: "local scope", src: "n = 1\ndef bump():\n    n += 1\n    return n\n\nprint(bump())", options: ["2", "1", "UnboundLocalError"], answer: 2, why: "Assigning to `n` makes it local to the whole function, so it is read before it has a value."},
  {topic: "exhausted generators", src: "g = (x for x in [1, 2, 3])\nprint(sum(g), sum(g))", options: ["6 6", "6 0", "StopIteration"], answer: 1, why: "A generator runs once. The second `sum` finds it empty and gives 0."},
  {topic: "rounding", src: "print(round(2.5), round(3.5))", options: ["2 4", "3 4", "2 3"], answer: 0, why: "`round` sends exact halves to the nearest even number."},
]
state.i = 0
state.picks = []

const missed = () => questions.filter((q, i) => state.picks[i] !== q.answer).map(q => q.topic)

ui.mount({
  describe() {
    if (state.i >= questions.length) {
      return col([
        text(span(`You got ${questions.length - missed().length} of ${questions.length}`, "strong")),
        checklist(questions.map((q, i) => ({text: q.topic, status: state.picks[i] === q.answer ? "done" : "blocked"}))),
        row([button("send", {text: "Send my result", variant: "primary"}), button("again", "Try again")], {gap: "sm"}),
      ], {gap: "sm"})
    }
    const q = questions[state.i]
    const answered = state.picks.length > state.i
    const right = state.picks[state.i] === q.answer
    return col([
      text(span(`Question ${state.i + 1} of ${questions.length}: what does this print?`, "strong")),
      code(q.src, "python"),
      answered
        ? col([
            text(right ? `Correct: ${q.options[q.answer]}` : `You said ${q.options[state.picks[state.i]]}; the answer is ${q.options[q.answer]}`, {tone: right ? "success" : "error"}),
            md(q.why),
            button("next", {text: state.i === questions.length - 1 ? "See my score" : "Next", variant: "primary"}),
          ], {gap: "xs"})
        : row(q.options.map((o, i) => button(`pick${i}`, o)), {gap: "sm", wrap: true}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type !== "action") return
    if (ev.key.startsWith("pick") && state.picks.length === state.i) state.picks.push(Number(ev.key.slice(4)))
    if (ev.key === "next") state.i++
    if (ev.key === "again") { state.i = 0; state.picks = [] }
    if (ev.key === "send") ui.post(`I scored ${questions.length - missed().length} of ${questions.length}. Missed: ${missed().join(", ") || "nothing"}.`)
  },
})
