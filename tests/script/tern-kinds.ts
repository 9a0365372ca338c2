// Tern's kinds that only `n` reaches, with the props of Tern's own manual.
const kinds = {
  questions: () => n("questions", {submit: "Send", items: [
    {id: "store", prompt: "Where do sessions live?", required: true, other: true, description: "Pick one, or write your own.",
      choices: [{value: "pg", label: "Postgres", detail: "Already deployed"}, {value: "redis", label: "Redis", detail: "Faster"}]},
    {id: "checks", prompt: "What should CI run?", multi: true, choices: ["Lint", "Unit tests", "Fuzzing"]},
    {id: "why", prompt: "Anything else?", other: {placeholder: "In a sentence"}},
  ]}, null, "plan"),
  dates: () => [
    n("calendar", {range: true, value: ["2026-10-12", "2026-10-16"], today: "2026-10-30", min: "2026-10-03",
      marks: ["2026-10-08", {date: "2026-10-21", tone: "warning"}], note: "Deploys run Tue–Thu"}, null, "trip"),
    n("date", {placeholder: "Due date", today: "2026-10-30"}, null, "due"),
    n("calendar", {variant: "week", value: "2026-10-30", preset: "today", today: "2026-10-30",
      presets: [{id: "today", label: "Today"}, {id: "7d", label: "Last 7 days"}]}, null, "window"),
  ],
  pages: () => [
    n("pager", {page: 2, total: 312, size: 12, label: "rows"}, null, "range"),
    n("pager", {variant: "pages", page: 9, pages: 26}, null, "pages"),
    n("pager", {variant: "more", total: 312, size: 50, label: "commits"}, null, "more"),
    n("carousel", {loop: true}, [notice("Builds take 4 min", {title: "Before"}), notice("Now 40 s", {title: "After"})], "slides"),
    n("otp", {text: "4821", hint: "Sent to your phone"}, null, "code"),
    n("avatars", {items: [{text: "Ana Ruiz", status: "success"}, "Bo Chen", {icon: "sparkle"}, "Di", "Eli"], max: 3, label: "reviewers"}),
    n("avatar", {text: "Sam Moss"}),
  ],
  menus: () => [
    n("menubar", {open: "view", menus: [
      {id: "file", label: "File", items: [{id: "save", label: "Save"}]},
      {id: "view", label: "View", items: [{id: "wrap", label: "Wrap lines", checked: true, keys: ["alt", "Z"]}, {header: "Theme"},
        {id: "light", label: "Light", radio: "theme", checked: true}, {id: "dark", label: "Dark", radio: "theme"}, "-",
        {id: "zoom", label: "Zoom", items: [{id: "in", label: "Larger"}]}, {id: "reset", label: "Reset", danger: true}]},
    ]}, null, "bar"),
    n("attachment", {name: "plan.pdf", size: 2400000, href: "https://example.com/plan.pdf", removable: true}, null, "plan"),
    n("attachment", {name: "core.dump", state: "uploading", progress: 0.62}),
  ],
  work: () => [
    n("trace", {title: "Fixing the lockfile", status: "running", lines: [
      {id: "diff", icon: "terminal", title: "Ran", target: "git diff --stat", status: "done", took: 180, open: true},
      {id: "install", title: "Failed", target: "pnpm install", status: "error", took: 3100, detail: "The lockfile is outdated"},
      {title: "Read the manual", status: "done", sources: [{title: "Install", href: "https://pnpm.io/cli/install"}]},
      {title: "Updating", status: "running", age: 4000}, {title: "Run the tests"},
    ]}, [code("package.json | 2 +-", {key: "diff"})], "steps"),
    n("trace", {variant: "summary", status: "done", took: 12000, lines: [{title: "Searched"}]}, null, "past"),
    n("block", {cmd: "kubectl get pods", exit: 1, took: 2400}, [kv({api: "Running"}), ansi("api  Running")]),
  ],
  stack: () => n("stacktrace", {error: {type: "TypeError", message: "Cannot read properties of undefined (reading 'id')"}, frames: [
    {fn: "resolveUser", file: "src/session.ts", line: 42, col: 13,
      code: {start: 41, lines: ["if (!s) return null", "return users.get(s.user.id)"]}},
    {fn: "Layer.handle", file: "node_modules/express/layer.js", line: 95, app: false},
    {fn: "next", file: "node_modules/express/route.js", line: 149, app: false},
    {fn: "main", file: "src/index.ts", line: 8},
  ]}, null, "crash"),
}
state.heard = []
ui.mount({
  describe: () => Object.values(kinds).map(draw => draw()),
  onEvent({values, ...ev}) {
    state.heard.push(ev)
    if (ev.act === "submit") ui.post(JSON.stringify(ev.value))
  },
})
