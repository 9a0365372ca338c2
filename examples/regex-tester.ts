state.re = String.raw`v(\d+)\.(\d+)`;
state.sample = "Upgrade from v1.2 to v10.4";

ui.mount({
  describe() {
    const sample: string = state.sample;
    const matches = [...sample.matchAll(new RegExp(state.re, "g"))].filter(match => match[0]);
    let end = 0;
    const marked = matches.flatMap(match => {
      const before = sample.slice(end, match.index);
      end = match.index + match[0].length;
      return [before, span(match[0], "mark")];
    });
    return Surface([
      Input("re", "Pattern"),
      Input("sample", "Text"),
      text([...marked, sample.slice(end)]),
      table(matches.map(match => [match.index, match[0], match.slice(1).join(", ")]), {
        cols: ["At", "Match", "Groups"],
        empty: "No match",
      }),
    ]);
  },
});
