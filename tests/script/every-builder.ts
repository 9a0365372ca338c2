ui.css(`
  .board { display: grid; grid-template-columns: repeat(3, 1fr); gap: 4px }
  .board > div { text-align: center; background: #495057; color: white }
  .board > .hot { background: var(--accent); font-weight: bold }
`);

const svg = `<svg viewBox="0 0 200 60"><rect x="5" y="10" width="70" height="40" rx="6" fill="#4c6ef5"/>
  <circle cx="160" cy="30" r="22" fill="#40c057"/><text x="40" y="35" text-anchor="middle" fill="white">Source</text></svg>`;

ui.mount({
  describe: () =>
    col([
      section([
        text(["Plain, ", span("strong", "strong"), " and ", span("linked", { href: "https://example.com" })]),
        md("A **Markdown** list:\n- first\n- second"),
        code("const answer = 42", "ts", { numbers: true }),
        diff("@@ -1,2 +1,2 @@\n same\n-before\n+after\n", { path: "a.txt" }),
        ansi("\x1b[32mpassed\x1b[0m in 2 s"),
        math("x = \\frac{-b \\pm \\sqrt{b^2 - 4ac}}{2a}", { display: true }),
        row([badge("beta", { tone: "info" }), kbd(["ctrl", "k"]), icon("check"), effort("high"), rate(42.5, "tok/s")], { gap: "sm" }),
        row([n("spinner", { label: "Working" }), n("shimmer", { text: "Thinking" }), n("elapsed", { age: 65000, stopped: 65000 })], { gap: "md" }),
        notice("Mind the gap", { tone: "warning" }),
      ], { head: "Content" }),
      rule("Data"),
      card([
        table([{ id: "a", cells: { name: "Lexer", load: { meter: { value: 0.4 } }, trend: { spark: { values: [1, 3, 2] } }, state: { text: "up", tone: "success", dot: true } } }], {
          cols: [{ id: "name", head: "Name" }, { id: "load", head: "Load" }, { id: "trend", head: "Trend" }, { id: "state", head: "State" }],
        }),
        kv([{ k: "Owner", v: "Parser team" }]),
        meter(0.85, { label: "Disk", thresholds: { warn: 0.8 } }),
        progress(0.25, { label: "Upload" }),
        checklist([{ title: "Release", items: [{ text: "Tag", status: "done" }, { text: "Publish", status: "active", note: "today" }] }]),
        tree([{ label: "src", open: true, children: [{ label: "main.ts" }] }]),
        json({ retries: 3, hosts: ["alpha"] }, { open: 2 }),
      ], { head: "Card" }),
      spacer(),
      bars([{ label: "Mon", value: 3 }, { label: "Tue", value: 7, tone: "error" }], { marks: [{ value: 5, title: "Goal" }], size: "sm" }),
      spark([1, 4, 2, 8, 5]),
      heatmap([[0, 0.5, 1], [1, 0.2, 0]], { rows: ["am", "pm"], cols: [{ at: 0, label: "Jan" }, { at: 2, label: "Mar" }] }),
      chart({ kind: "line", labels: ["Q1", "Q2", "Q3"], series: [{ label: "Cost", values: [1, 3, 2] }, { label: "Gain", values: [2, 2, 4] }], size: "sm" }),
      chart({ kind: "donut", series: [{ label: "Used", value: 3 }, { label: "Free", value: 1 }], total: "4 GB" }),
      figure(svg, "A flow"),
      media("dot.png"),
      el("div", [1, 2, 3, 4, 5, 6].map(cell => el("div", cell, { class: cell === 5 ? "hot" : "", actions: { click: `cell=${cell}` } })), { class: "board" }),
      tabs("tab", [{ id: "one", label: "First" }, { id: "two", label: "Second" }], "one"),
      list([item("Inbox", { key: "inbox", detail: "unread", value: 4 }), item("Archive", { key: "archive" })], { key: "box", selected: "inbox" }),
      input("name", { label: "Name", placeholder: "Type here" }),
      editor("draft", { text: "print('hi')", lang: "python" }),
      checkbox("agree", "Agree", true),
      button("go", { text: "Go", variant: "primary" }),
    ], { gap: "md" }),
});
