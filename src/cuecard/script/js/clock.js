// The time, as a script reads it. Each reading is written down, so that a step can run again as it ran.
const __clock = (() => {
  const RealDate = Date, realNow = Date.now, elapsed = performance.now.bind(performance);
  // Both hold a time and how often it was read, in turns.
  let readings = [], replayed = [], offset = 0;

  function read(now) {
    if (replayed.length) {
      now = replayed[0];
      if (!--replayed[1]) replayed.splice(0, 2);
    }
    if (readings.at(-2) === now) readings[readings.length - 1]++;
    else readings.push(now, 1);
    return now;
  }

  const now = Date.now = () => read(realNow());
  Date.prototype.constructor = globalThis.Date = new Proxy(RealDate, {
    construct: (_, given, type) => Reflect.construct(RealDate, given.length ? given : [now()], type),
    apply: () => String(new RealDate(now())),
  });
  globalThis.performance = { now: () => read(Math.round(10 * (offset + elapsed())) / 10) };

  // Gives the list into which the readings go from now on. They are those of an `earlier` list, while it lasts.
  function record(earlier = []) {
    replayed = [...earlier];
    return readings = [];
  }

  // `performance.now()` counts from the card's first start, across restarts.
  function start() {
    offset = realNow() - now() - elapsed();
  }

  return { record, start, elapsed };
})();
