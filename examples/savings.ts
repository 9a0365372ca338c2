Object.assign(state, { pay: 500, rate: 5, years: 10 });

const usd = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

function balance(years: number): number {
  const monthly = state.rate / 1200;
  const months = 12 * years;
  return monthly ? (state.pay * ((1 + monthly) ** months - 1)) / monthly : state.pay * months;
}

ui.mount({
  describe() {
    const years = Array.from({ length: state.years + 1 }, (_, year) => year);
    const total = balance(state.years);
    const paid = state.pay * 12 * state.years;
    return Surface([
      Metrics([Metric("Saved", usd.format(total)), Metric("Of which interest", usd.format(total - paid))]),
      NumberInput("pay", "Monthly"),
      Slider("rate", "Interest", 0, 12, { step: 0.5, format: "percent" }),
      Slider("years", "Years", 1, 40),
      chart({
        kind: "area",
        labels: years.map(String),
        series: [{ label: "Saved", values: years.map(balance) }],
        format: "currency",
        size: "sm",
      }),
    ]);
  },
});
