const OPTIONS = ["O(1)", "O(log n)", "O(n)", "O(n log n)", "O(n²)"]
const QUIZ = [
  {q: "Binary search in a sorted array", a: 1, why: "Each step halves the range."},
  {q: "Inserting at the front of a dynamic array", a: 2, why: "Every element shifts by one."},
  {q: "Hash table lookup, on average", a: 0, why: "The hash leads straight to a bucket."},
  {q: "Quicksort, in the worst case", a: 4, why: "Bad pivots remove one element a pass."},
  {q: "Merge sort, in the worst case", a: 3, why: "There are log n levels of linear merging."},
  {q: "Building a binary heap bottom-up", a: 2, why: "Most nodes sift down only a level or two."},
]
state.at = 0
state.answers = []
const missed = () => QUIZ.map((x, i) => ({...x, got: state.answers[i]})).filter(x => x.got !== x.a)
ui.mount({
  describe() {
    if (state.at >= QUIZ.length) {
      const bad = missed()
      return col([
        text(span(`${QUIZ.length - bad.length} of ${QUIZ.length} right`, "strong")),
        bad.length > 0 && table(bad.map(x => [x.q, OPTIONS[x.got], OPTIONS[x.a]]), {cols: ["Missed", "You said", "Answer"]}),
        button("send", {text: bad.length ? "Send those I missed" : "Send my score", variant: "primary"}),
      ], {gap: "sm"})
    }
    const x = QUIZ[state.at], got = state.answers[state.at], answered = got !== undefined
    return col([
      progress(state.at / QUIZ.length, {label: `Question ${state.at + 1} of ${QUIZ.length}`}),
      text(span(x.q, "strong")),
      row(OPTIONS.map((o, i) => button(`pick${i}`, {text: o, disabled: answered})), {gap: "sm", wrap: true}),
      answered && text(`${got === x.a ? "Right:" : `Not ${OPTIONS[got]}, but`} ${OPTIONS[x.a]}. ${x.why}`, {tone: got === x.a ? "success" : "error"}),
      answered && button("next", {text: state.at === QUIZ.length - 1 ? "See results" : "Next", variant: "primary"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type !== "action") return
    if (ev.key.startsWith("pick") && state.answers.length === state.at) state.answers.push(Number(ev.key.slice(4)))
    if (ev.key === "next" && state.answers.length > state.at) state.at++
    if (ev.key === "send") {
      const bad = missed()
      ui.post(bad.length ? "Big-O questions I missed:\n" + bad.map(x => `- ${x.q}: I said ${OPTIONS[x.got]}; it is ${OPTIONS[x.a]}`).join("\n") : "I got all six big-O questions right.")
    }
  },
})
