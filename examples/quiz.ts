interface Question {
  ask: string;
  options: string[];
  right: number;
  why: string;
}

const QUESTIONS: Question[] = [
  {
    ask: "Which command undoes a commit without rewriting history?",
    options: ["git reset --hard", "git revert", "git commit --amend"],
    right: 1,
    why: "It adds a new commit with the opposite change.",
  },
  {
    ask: "Where can you find a commit that no branch points to any more?",
    options: ["git reflog", "git blame", "git status"],
    right: 0,
    why: "The reflog remembers where HEAD has been.",
  },
  {
    ask: "Which command searches history for the commit that broke a test?",
    options: ["git grep", "git stash", "git bisect"],
    right: 2,
    why: "It halves the range at each step.",
  },
];

state.at = 0;
state.answers = [] as number[];

const score = () => QUESTIONS.filter((question, i) => state.answers[i] === question.right).length;

function asking() {
  const question = QUESTIONS[state.at];
  const given: number | undefined = state.answers[state.at];
  const right = given === question.right;
  return col([
    progress(state.at / QUESTIONS.length, { detail: `${state.at + 1} of ${QUESTIONS.length}` }),
    text(span(question.ask, "strong")),
    given === undefined
      ? row(question.options.map((option, i) => button(`pick-${i}`, option)), { gap: "sm", wrap: true })
      : col([
          notice(question.why, {
            head: right ? "Right" : `Not quite: ${question.options[question.right]}`,
            tone: right ? "success" : "error",
          }),
          button("next", { text: "Next", variant: "primary" }),
        ], { gap: "md" }),
  ], { gap: "md" });
}

function results() {
  return col([
    meter(score() / QUESTIONS.length, { label: "Score", detail: `${score()} of ${QUESTIONS.length}` }),
    checklist(QUESTIONS.map((question, i) => ({
      text: question.ask,
      status: state.answers[i] === question.right ? "done" : "blocked",
    }))),
    row([button("send", { text: "Send my score", variant: "primary" }), button("again", "Try again")], {
      role: "actions",
      gap: "sm",
    }),
  ], { gap: "md" });
}

ui.mount({
  describe: () => (state.at < QUESTIONS.length ? asking() : results()),
  onEvent({ key }) {
    if (key.startsWith("pick-")) state.answers[state.at] = Number(key.slice(5));
    if (key === "next") state.at++;
    if (key === "again") Object.assign(state, { at: 0, answers: [] });
    if (key === "send") ui.post(`I scored ${score()} of ${QUESTIONS.length} on the Git quiz.`);
  },
});
