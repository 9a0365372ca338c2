// What a script sees, and one step of its life. Builders only record their arguments: Python checks them.
(() => {
  const { parse, stringify } = JSON;
  const { save, rollBack } = __saving, { restore, adopt } = __restoring;
  const state = {}, stalled = {};
  // Yielded before the state is walked, which is not the script's work and so gets time of its own.
  const RENEW = true;
  // Everything but `state` that a failed event takes back and a restart puts back.
  let held = { random: 0, every: 0, css: "" };
  let mounted, posts, running, traces, sentCss, good;

  // These would vanish from the tree without a word.
  for (const type of [Function, Promise]) {
    Object.defineProperty(type.prototype, "toJSON", { value: () => ({ $: "?", a: [type.name] }) });
  }
  Object.defineProperty(BigInt.prototype, "toJSON", { value() { return String(this); }, writable: true });

  Math.random = () => {
    let bits = held.random = (held.random + 0x9e3779b9) | 0;
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };

  Object.defineProperty(globalThis, "state", {
    get: () => state,
    set(value) {
      const fields = Object.getOwnPropertyDescriptors(Object(value));
      for (const name of Object.keys(state)) delete state[name];
      for (const name in fields) {
        Object.defineProperty(state, name, { ...fields[name], configurable: true, ..."value" in fields[name] && { writable: true } });
      }
    },
  });

  function expect(sound, message) {
    if (!sound) throw new TypeError(message);
  }

  globalThis.ui = {
    mount(card) {
      expect(typeof card?.describe === "function", "ui.mount needs {describe}, a function that returns nodes");
      const stray = Object.keys(card).find(name => /^on(?!Event$)[A-Za-z]/.test(name));
      expect(!stray, `ui.mount has no ${stray}: every event goes to onEvent(ev)`);
      mounted = card;
    },
    post(text) {
      expect(typeof text === "string" && text.trim(), "ui.post needs the text of a message");
      posts.push(text);
    },
    css(text) {
      expect(typeof (text ?? "") === "string", "ui.css needs the text of a style sheet");
      held.css = text ?? "";
    },
    every(ms, stray) {
      const sound = (!ms || (typeof ms === "number" && ms > 0 && ms < Infinity)) && !stray;
      expect(sound, 'ui.every takes only milliseconds, or 0 to stop: onEvent then gets {type: "tick"}');
      held.every = ms || 0;
    },
  };

  globalThis.__enum = (members, declare) => {
    let next = 0;
    declare((name, value = next) => {
      members[name] = value;
      if (typeof value === "number") [members[value], next] = [name, value + 1];
      return value;
    });
  };

  function place(stack) {
    for (const [, line, column] of String(stack).matchAll(/<input>:(\d+):(\d+)/g)) {
      if (line > 1) return { line: line - 1, column: +column };
    }
    return { line: 0, column: 0 };
  }

  // A stack trace is too dear for every event, so only the first drawing's nodes know their lines.
  function traced($, a) {
    traces--;
    return { $, a, at: place(new Error().stack).line };
  }

  function* load(request, main) {
    for (const $ of request.builders) globalThis[$] = (...a) => traces ? traced($, a) : { $, a };
    // What is listed after this is a variable that the program never declared.
    for (const name of Object.keys(globalThis)) Object.defineProperty(globalThis, name, { enumerable: false });
    [held.random, traces] = [request.seed, 2000];
    __clock.start();
    const evaluate = yield* settled(main()), variables = {};
    __clock.record();
    expect(mounted, "the program never called ui.mount({describe})");
    yield RENEW;
    const accesses = request.variables.map(name => `["${name}", [() => ${name}, (__box, __value) => ${name} = __value]]`);
    for (const [name, access] of evaluate(`[${accesses}]`)) {
      try {
        if (access[0]() !== state || name !== "state") variables[name] = access;
      } catch { /* The program returned before it got there. */ }
    }
    variables["(card)"] = [() => mounted, (_, card) => mounted = card];
    const values = Object.values(variables).map(([get]) => get());
    __objects.loaded(values.filter(value => typeof value === "function"), request.hasOddFields);
    __closures.loaded(variables, request.sites);
    __originals.begin(state, variables, request.isUnderstood);
    if (!request.saved) return;
    restore(state, request.saved, request.revised);
    if (!request.revised) for (const name in held) held[name] = request.saved[name] ?? held[name];
  }

  function* settled(value) {
    let outcome;
    value.then(result => outcome = () => result, error => outcome = () => { throw error; });
    yield;
    if (!outcome) throw stalled;
    return outcome();
  }

  // A step pauses at each `yield` until all pending promise jobs have run, awaited or not.
  function* step(request, main) {
    const clock = __clock.record(request.clock), began = __clock.elapsed();
    posts = [];
    try {
      if (main) {
        yield* load(request, main);
        return stringify({ clock });
      }
      if (request.adopt) adopt(state, request.adopt);
      Object.assign(state, request.set);
      const handled = request.event && mounted.onEvent?.(request.event);
      if (handled instanceof Promise) yield* settled(handled);
      else yield;
      const described = mounted.describe();
      const tree = described instanceof Promise ? yield* settled(described) : described;
      // A step that comes with its readings of the clock has run before, and its answer is known.
      if (request.clock) return stringify({ clock });
      const took = __clock.elapsed() - began;
      __clock.record();
      yield RENEW;
      const { saved, undo, missing } = save(state, request.isThorough);
      [saved.random, saved.every] = [held.random, held.every];
      if (held.css !== sentCss) saved.css = held.css;
      const answer = stringify({ tree, saved, posts, keys: mounted.keys, ...missing && { missing, clock, took } });
      good = { undo, held: { ...held }, isWhole: !missing };
      sentCss = held.css;
      return String(answer);
    } catch (error) {
      // The engine throws null when it has no memory left for an error. The worker names the limit.
      if (error === null) throw error;
      const what = error instanceof Error ? `${error.name}: ${error.message}` : `it threw ${stringify(error)}`;
      const message = error === stalled ? "it waits for a promise that never settles" : what.slice(0, 500);
      // What the event has left to do is done first, or it would come after the rollback.
      yield;
      const isUndone = good && (rollBack(good.undo) || !good.isWhole);
      if (good) held = { ...good.held };
      // A handler that still waits could wake during a later event, so its context is given up.
      return stringify({ fault: { message, ...place(error?.stack) }, lost: !isUndone || error === stalled });
    } finally {
      if (!main) traces = 0;
    }
  }

  // With a request, begin a step; without, go on with it. Gives its answer once there is one.
  return (request, main) => {
    if (request) running = step(parse(request), main);
    return running.next().value;
  };
})();
