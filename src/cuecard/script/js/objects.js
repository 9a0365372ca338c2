// Any object as a flat copy of its content, private fields included, and how to make and fill another.
const __objects = (() => {
  const { getPrototypeOf, getOwnPropertyDescriptor, keys } = Object, { isArray } = Array;
  const BASES = [Array, Set, Map, Date, RegExp, Error];
  const BUILT_IN = [
    ...BASES, Object, TypeError, RangeError, SyntaxError, ReferenceError, Int8Array, Uint8Array, Uint8ClampedArray,
    Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array,
  ];
  const NONE = {}, OBJECT = Object.prototype, UNLISTED = ["message", "cause"];
  // A variable, as an object whose one field is its value.
  class Variable {}
  // A getter and a setter, as the value of their field.
  class Accessor {}
  // Only a class's own code reaches its private fields, so each class hands over a [get, set] for them.
  const declared = new Map(), ownHidden = new Map(), types = new Map(), names = new Map();
  const captured = new Map(), accessors = new WeakMap(), proxies = new WeakSet();
  // Whether the program may have getters, or fields that `keys` does not list. Looking for them is dear.
  let isLoaded = false, hasOddFields = false;

  // An argument for a function whose body will not run: it can be taken apart in any way.
  const anything = new Proxy(() => {}, {
    get: (_, key) => key === Symbol.iterator ? function* () { yield anything; yield anything; }
      : key === Symbol.toPrimitive ? () => 0 : anything,
    apply: () => anything,
  });

  globalThis.Proxy = new Proxy(Proxy, {
    construct(type, given) {
      const made = new type(...given);
      proxies.add(made);
      return made;
    },
  });

  // `functions` gives, by field, the function that an instance was made with. While it keeps that, it is not saved.
  globalThis.__class = (type, hidden, statics, functions, captures, hasPrivate) => {
    if (isLoaded) return;
    const base = declared.get(getPrototypeOf(type.prototype));
    const all = { hidden: { ...base?.hidden }, functions: { ...base?.functions } };
    for (const name of keys({ ...hidden, ...functions })) {
      let key = name;
      while (Object.hasOwn(all.hidden, key)) key += "'";
      if (Object.hasOwn(hidden, name)) all.hidden[key] = hidden[name];
      if (Object.hasOwn(functions, name)) all.functions[key] = functions[name];
    }
    declared.set(type.prototype, { ...all, needsMaking: base?.needsMaking || hasPrivate || keys(functions).length });
    ownHidden.set(type, statics);
    captured.set(type, captures);
  };
  __class.isBlank = __class.skipsFields = false;

  // A class that is declared after this would be unknown to a restart.
  function loaded(functions, odd) {
    [isLoaded, hasOddFields] = [true, odd];
    for (const type of [...BUILT_IN, Variable, Accessor, ...functions, ...captured.keys()]) {
      let name = type === Variable || type === Accessor ? `(${type.name})` : String(type.name) || "class";
      if (!type.prototype || names.has(type.prototype) || /Generator/.test(type[Symbol.toStringTag])) continue;
      while (types.has(name)) name += "'";
      types.set(name, type);
      names.set(type.prototype, name);
    }
  }

  // The same [get, set] always gives the same Variable.
  function variable(access) {
    if (!access.variable) ownHidden.set(access.variable = new Variable(), { value: access });
    return access.variable;
  }

  function fieldOf(target, key) {
    if (!hasOddFields) return target[key];
    const { value, get, set } = getOwnPropertyDescriptor(target, key), known = accessors.get(get ?? set);
    if (!get && !set) return value;
    if (known && known.get === get && known.set === set) return known;
    return accessors.set(get ?? set, Object.assign(new Accessor(), { get, set })).get(get ?? set);
  }

  const hiddenOf = value => ownHidden.get(value) ?? declared.get(getPrototypeOf(value))?.hidden ?? NONE;
  const functionsOf = value => declared.get(getPrototypeOf(value))?.functions ?? NONE;

  function itemsOf(value) {
    if (isArray(value)) return [...value];
    if (ArrayBuffer.isView(value) && value.length >= 0) return [...value];
    if (value instanceof Set) return [...Set.prototype.values.call(value)];
    if (value instanceof Map) return [...Map.prototype.entries.call(value)].flat();
    if (value instanceof Date) return [+value];
    if (value instanceof RegExp) return [value.source, value.flags, value.lastIndex];
  }

  // Whether it has fields beside its items, as the result of `exec` has. Asking a typed array would be too slow.
  const hasFields = list => isArray(list) ? isNaN(keys(list).pop() ?? 0)
    : !ArrayBuffer.isView(list) && keys(list).length > 0;

  // A list for the built-in collections, and else a record. Its getters are not run.
  function contentOf(value) {
    const prototype = getPrototypeOf(value);
    if (prototype === OBJECT && !hasOddFields) return { ...value };
    const items = prototype === Array.prototype ? value.slice() : prototype === OBJECT ? undefined : itemsOf(value);
    if (items && !declared.has(prototype) && !hasFields(value)) return items;
    const content = { __proto__: null }, hidden = hiddenOf(value);
    for (const key of keys(value)) {
      if (!(isArray(value) && Object.hasOwn(items, key))) content[key] = fieldOf(value, key);
    }
    for (const key of keys(hidden)) content[key] = hidden[key][0](value);
    const functions = functionsOf(value);
    for (const key in functions) if (content[key] === functions[key](value)) delete content[key];
    if (value instanceof Error) for (const key of UNLISTED) if (key in value) content[key] = value[key];
    if (items) content["#"] = items;
    return content;
  }

  const isBuiltIn = type => BUILT_IN.includes(type) || type === Variable || type === Accessor;

  // What an object is, if the engine keeps all that matters of it, as with a generator.
  function hollowAs(value) {
    let base = getPrototypeOf(value);
    while (base !== OBJECT && names.has(base) && !isBuiltIn(types.get(names.get(base)))) base = getPrototypeOf(base);
    const tag = !base || names.has(base) ? "Object" : OBJECT.toString.call(base).slice(8, -1);
    return tag === "Object" ? "" : `a ${tag}`;
  }

  // What an object is, if there is more to it than its content.
  function sealedAs(value) {
    if (proxies.has(value)) return "a Proxy";
    if (isArray(value)) return "";
    if (ArrayBuffer.isView(value) && value.byteLength < value.buffer.byteLength) return "a view of a buffer";
    const isHiding = hasOddFields && OBJECT.toString.call(value) === "[object Object]"
      && Reflect.ownKeys(value).length > keys(value).length;
    return isHiding ? "an object with fields that are symbols or not enumerable" : hollowAs(value);
  }

  function refillItems(target, items) {
    if (isArray(target)) {
      if (Object.isExtensible(target)) target.length = 0;
      items.forEach((item, at) => target[at] = item);
      target.length = items.length;
    } else if (target instanceof Set) {
      Set.prototype.clear.call(target);
      for (const item of items) Set.prototype.add.call(target, item);
    } else if (target instanceof Map) {
      Map.prototype.clear.call(target);
      for (let at = 0; at < items.length; at += 2) Map.prototype.set.call(target, items[at], items[at + 1]);
    } else if (target instanceof Date) {
      target.setTime(items[0]);
    } else if (target instanceof RegExp) {
      target.lastIndex = items[2] ?? 0;
    } else {
      target.set(items);
    }
  }

  function refill(target, content) {
    const isFrozen = Object.isFrozen(target);
    if (isArray(content)) {
      if (isFrozen && isArray(target)) return;
      if (hasFields(target)) for (const key of keys(target)) delete target[key];
      return refillItems(target, content);
    }
    const hidden = hiddenOf(target), functions = functionsOf(target), isOpen = Object.isExtensible(target);
    if (functions !== NONE) {
      content = { __proto__: null, ...content };
      for (const key in functions) if (!(key in content)) content[key] = functions[key](target);
    }
    // Fields are put in anew so as to be in their order, where the object allows that.
    if (isOpen) for (const key of keys(target)) Reflect.deleteProperty(target, key);
    for (const key of keys(content)) {
      const value = content[key];
      if (hidden !== NONE && Object.hasOwn(hidden, key)) {
        if (!Object.is(hidden[key][0](target), value)) hidden[key][1](target, value);
      } else if (key === "#" && itemsOf(target)) {
        if (!(isFrozen && isArray(target))) refillItems(target, value);
      } else {
        const field = isAccessor(value) ? { get: value.get, set: value.set } : { value, writable: true };
        const enumerable = !(UNLISTED.includes(key) && target instanceof Error);
        Reflect.defineProperty(target, key, isOpen ? { ...field, enumerable, configurable: true } : field);
      }
    }
  }

  const isAccessor = value => hasOddFields && typeof value === "object" && value instanceof Accessor;

  // An object of this type, to be refilled. The body of its constructor does not run.
  function blank(type, items) {
    if (type === Variable) {
      let held;
      return variable([() => held, (_, value) => held = value]);
    }
    if (type.BYTES_PER_ELEMENT) return Reflect.construct(type, [items.length]);
    const base = BASES.find(one => type === one || type.prototype instanceof one) ?? Object;
    if (!declared.get(type.prototype)?.needsMaking) {
      return Reflect.construct(base, base === RegExp ? items.slice(0, 2) : [], type);
    }
    const make = () => new type(...base === Object ? Array(8).fill(anything) : []);
    __class.isBlank = true;
    try {
      // A new version's class may have more private fields than were saved, so their first values are wanted.
      return make();
    } catch {
      __class.skipsFields = true;
      return make();
    } finally {
      __class.isBlank = __class.skipsFields = false;
    }
  }

  return {
    loaded, variable, contentOf, hollowAs, sealedAs, refill, blank, functionsOf,
    isAccessor, isBuiltIn, hasFields, anything, types, names,
    accessOf: variable => ownHidden.get(variable).value,
    capturesOf: type => captured.get(type),
    hasSymbols: value => hasOddFields
      && Object.getOwnPropertySymbols(value).some(key => OBJECT.propertyIsEnumerable.call(value, key)),
    isPlain: prototype => prototype === OBJECT && !hasOddFields,
  };
})();
