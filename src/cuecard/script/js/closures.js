// What a function has captured, and how to make another like it. `hooks.py` has the other half.
//
// A closure is a `site`, which is its function's place in the source, and a `scope`, which has each captured
// variable's value, or a Variable for one that can still change.
const __closures = (() => {
  const { variable, accessOf, anything, capturesOf, functionsOf } = __objects;
  const { toString, bind } = Function.prototype;
  const HOOK = /\/\*<\*\/.*?(?:\/\*>\*\/|$)/g, ENDING = /\/\*@(\d*)(\+?)\*\/(?:\/\*>\*\/)?\}$/;
  // The sites of a bound function, and of one that an instance was made with.
  const BOUND = -1, FIELD = -2;
  const ARGUMENTS = Array(16).fill(anything), evaluate = eval;
  const closures = new WeakMap(), makers = new Map(), top = { __proto__: null };
  let sites = {};

  // While this is set, a function that has captured something hands that over and does nothing else.
  globalThis.__peek = null;
  globalThis.__same = value => value;

  Object.assign(Function.prototype, {
    toString() { return toString.call(this).replace(HOOK, ""); },
    bind(self, ...first) {
      const bound = bind.call(this, self, ...first);
      closures.set(bound, { site: BOUND, scope: { target: this, self, first } });
      return bound;
    },
  });

  function peek(fn) {
    let captures;
    globalThis.__peek = given => { captures = given; };
    try {
      const result = Reflect.apply(fn, undefined, ARGUMENTS);
      if (!captures) result.next();
    } catch { /* Its parameters could not be taken apart. */ }
    globalThis.__peek = null;
    return captures;
  }

  function scopeOf(captures) {
    const scope = {};
    for (const name in captures) {
      try {
        const access = captures[name], value = access[0]();
        scope[name] = access[1] ? variable(access) : value;
      } catch { /* Its function returned before it got there. */ }
    }
    return scope;
  }

  function inspect(fn) {
    if (capturesOf(fn)) return { scope: scopeOf(capturesOf(fn)) };
    const source = toString.call(fn), ending = ENDING.exec(source.slice(source.lastIndexOf("/*@")));
    // The engine's nameless functions are those that settle a promise, and so hold a waiting program.
    if (!ending) return { isSealed: !fn.name && source.includes("[native code]") };
    const captures = ending[2] && peek(fn);
    if (ending[2] && !captures) return { isSealed: true };
    const scope = captures ? scopeOf(captures) : undefined, functions = functionsOf(scope?.this ?? 0);
    for (const field in functions) {
      if (functions[field](scope.this) === fn) return { site: FIELD, scope: { this: scope.this, field } };
    }
    return { site: ending[1] ? +ending[1] : undefined, scope };
  }

  // Without a `site` it cannot be made again. If it `isSealed`, what it holds is not known.
  function closureOf(fn) {
    if (!closures.has(fn)) closures.set(fn, inspect(fn));
    return closures.get(fn);
  }

  const expose = (names, name, access) => Object.defineProperty(names, name, {
    get: () => access()[0](),
    set: value => access()[1](null, value),
  });

  // Called once the program has run, with its variables and the sites that its saved closures name.
  function loaded(variables, named) {
    sites = named;
    for (const name in variables) expose(top, name, () => variables[name]);
  }

  function makerOf(site) {
    const { code, line, isMethod, isStrict } = sites[site];
    const body = `${isStrict ? '"use strict";' : ""}return (${isMethod ? `{${code}}` : code})`;
    return evaluate(`${"\n".repeat(line)}__names => { with (__names) return function () { ${body} } }`);
  }

  function canRemake(site) {
    try {
      if (site >= 0 && !makers.has(site)) makers.set(site, makerOf(site));
      return true;
    } catch {
      return false;
    }
  }

  // The `scope` is still empty. Of what will fill it, the objects are known.
  function remake(site, name, scope, { this: self, field } = {}) {
    if (site === FIELD) return functionsOf(self)[field](self);
    let fn = (...rest) => scope.target.call(scope.self, ...scope.first, ...rest);
    if (site !== BOUND) {
      const names = { __proto__: top };
      for (const [captured, cell] of Object.entries(sites[site].captured)) {
        const fixed = [() => scope[captured]];
        expose(names, captured, () => cell ? accessOf(scope[captured]) : fixed);
        if (cell) expose(names, cell, () => [() => accessOf(scope[captured])]);
      }
      fn = makers.get(site)(names).call(self);
      if (sites[site].isMethod) {
        const { value, get, set } = Object.getOwnPropertyDescriptor(fn, Reflect.ownKeys(fn)[0]);
        fn = value ?? get ?? set;
      }
    }
    closures.set(fn, { site, scope });
    return Object.defineProperty(fn, "name", { value: name });
  }

  return { loaded, closureOf, remake, canRemake };
})();
