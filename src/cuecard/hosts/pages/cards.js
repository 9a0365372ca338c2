// Paints the frames that an HtmlViewer makes, and sends it what the person does. It knows no kind of node:
// render/html/markup.py lists the attributes that it acts on, and render/html/mirror.py the steps.
function mountCards(root, send, options = {}) {
  const page = root.ownerDocument;
  const scope = () => root.getRootNode();
  const room = options.height ?? (() => page.defaultView.innerHeight);
  const open = options.open ?? ((url) => page.defaultView.open(url, "_blank", "noopener,noreferrer"));
  const cards = new Map();
  const template = page.createElement("template");
  const FIELD = "input,textarea,select";
  const STOP = `:is(a[href],button,${FIELD},[tabindex]):not(:disabled,[tabindex="-1"],.cc-scroll)`;
  const TYPED = "input[type=text],textarea";
  const KEY_NAMES = { " ": "space", ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
  const NAMED_KEYS = /^(Home|End|PageUp|PageDown|Enter|Escape|Backspace|Delete)$/;
  const ROW_PX = 28;
  let composing = null;

  function parse(html) {
    template.innerHTML = html;
    return template.content;
  }

  const widths = new WeakMap();
  const fitting = new page.defaultView.ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const width = Math.floor(contentRect.width);
      if (!target.isConnected) fitting.unobserve(target);
      else if (width && width !== widths.get(target)) tell(cardOf(target), nodeOf(target), "width", width);
      widths.set(target, width);
    }
  });

  function adopt(card, html) {
    const made = parse(html);
    for (const element of made.querySelectorAll("[data-cc-fit]")) fitting.observe(element);
    for (const element of made.querySelectorAll("[data-cc-id]")) card.nodes.set(element.dataset.ccId, element);
    return made;
  }

  function forget(card, id) {
    const element = card.nodes.get(id);
    for (const gone of [element, ...element.querySelectorAll("[data-cc-id]")]) card.nodes.delete(gone.dataset.ccId);
    return element;
  }

  const slotOf = (element) => (element.hasAttribute("data-cc-slot") ? element : element.querySelector("[data-cc-slot]"));
  const nodeOf = (element) => element?.closest("[data-cc-id]")?.dataset.ccId;
  const cardOf = (element) => cards.get(element.closest?.(".cc")?.cardKey);
  const shape = (node) => node.nodeName + (node.classList?.[0] ?? "");

  function morph(old, made) {
    if (old.nodeType !== 1) {
      if (old.data !== made.data) old.data = made.data;
      return;
    }
    for (const name of old.getAttributeNames()) if (!made.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of made.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    if (!made.hasAttribute("data-cc-slot")) morphRange(old, [...old.childNodes], [...made.childNodes], null);
  }

  function morphRange(parent, olds, mades, end) {
    let next = 0;
    const shapes = olds.map(shape);
    const wanted = new Set(mades.map(shape));
    for (const made of mades) {
      while (next < olds.length && !wanted.has(shapes[next])) olds[next++].remove();
      if (shapes[next] === shape(made)) morph(olds[next++], made);
      else parent.insertBefore(made, olds[next] ?? end);
    }
    for (const old of olds.slice(next)) old.remove();
  }

  // Not by spreading them into one call, which takes no more arguments than fit on the stack.
  function gather(nodes) {
    const fragment = page.createDocumentFragment();
    for (const node of nodes) fragment.append(node);
    return fragment;
  }

  function put(card, parent, after, content) {
    if (after) card.nodes.get(after).after(content);
    else slotOf(card.nodes.get(parent)).prepend(content);
  }

  const STEPS = {
    card(card, html) {
      card.nodes.clear();
      card.body.replaceChildren(adopt(card, html));
      card.panel.replaceChildren();
      card.foot.replaceChildren();
      Object.assign(card, { pointed: undefined, height: null, awaited: 0, held: [] });
    },
    remove: (card, id) => forget(card, id).remove(),
    vacate(card, id) {
      card.vacant.set(id, page.createComment(""));
      forget(card, id).replaceWith(card.vacant.get(id));
    },
    occupy: (card, id, html) => card.vacant.get(id).replaceWith(adopt(card, html)),
    insert: (card, parent, after, html) => put(card, parent, after, adopt(card, html)),
    order: (card, parent, after, ids) => put(card, parent, after, gather(ids.map((id) => card.nodes.get(id)))),
    shell(card, id, html) {
      let element = card.nodes.get(id);
      const made = parse(html).firstElementChild;
      const slot = slotOf(made) && slotOf(element);
      if (element.nodeName === made.nodeName && element.hasAttribute("data-cc-slot") === made.hasAttribute("data-cc-slot")) {
        morph(element, made);
      } else {
        element.replaceWith(made);
        card.nodes.set(id, (element = made));
      }
      if (slot && slot !== slotOf(element)) slotOf(element).append(gather([...slot.childNodes]));
      card.touched.add(element);
    },
    fill: (card, id, html) => slotOf(card.nodes.get(id)).replaceChildren(parse(html)),
    add(card, id, html) {
      const slot = slotOf(card.nodes.get(id));
      slot.append(parse(html));
      slot.normalize();
    },
    parts(card, id, start, count, html) {
      const slot = slotOf(card.nodes.get(id));
      const olds = Array.from({ length: count }, (_, index) => slot.children[start + index]);
      morphRange(slot, olds, [...parse(html).children], slot.children[start + count] ?? null);
    },
    panel(card, id, html) {
      card.anchor = id;
      morphRange(card.panel, [...card.panel.childNodes], [...parse(html).childNodes], null);
    },
    foot: (card, html) => card.foot.replaceChildren(parse(html)),
    measure: (card) => ((card.height = null), measure(card)),
    reveal(card, id, wanted) {
      const element = card.nodes.get(id);
      (element?.querySelector(wanted) ?? element?.querySelector(".cc-cursor"))?.scrollIntoView({ block: "nearest", inline: "nearest" });
    },
    open: (card, url) => (watching ? addresses.push(url) : open(url)),
    focus(card, id) {
      if (!id) place(card);
      focusIn(id ? card.nodes.get(id) : card.panel);
    },
  };

  function focusIn(element, how) {
    if (!element) return;
    const stop = element.matches(STOP) ? element : (element.querySelector("[type=radio]:checked") ?? element.querySelector(STOP));
    if (!stop || stop === scope().activeElement) return;
    stop.focus(how);
    if (stop.matches(TYPED)) stop.setSelectionRange(stop.value.length, stop.value.length);
  }

  // A field shows what the card holds, except while the card has yet to see what was done to it.
  function showValue(card, element) {
    if (card.unseen.has(element.dataset.ccId)) return;
    for (const field of element.querySelectorAll(FIELD)) {
      if (field === composing || nodeOf(field) !== element.dataset.ccId) continue;
      if (field.options) for (const option of field.options) option.selected = option.defaultSelected;
      else if (/checkbox|radio/.test(field.type)) field.checked = field.defaultChecked;
      else if (field.value !== field.defaultValue) field.value = field.defaultValue;
    }
  }

  function place(card) {
    const { panel, element } = card;
    const anchor = panel.firstChild && card.nodes.get(card.anchor)?.getBoundingClientRect();
    panel.className = "cc-panel";
    if (!anchor) return;
    panel.classList.add("cc-floating");
    panel.classList.toggle("cc-scrolls", panel.firstChild.scrollHeight > panel.firstChild.clientHeight);
    panel.style.left = 0;
    const bounds = (root.host ?? root).getBoundingClientRect();
    const frame = element.getBoundingClientRect();
    const needed = panel.offsetHeight + 6;
    const below = anchor.bottom + needed <= Math.min(bounds.bottom, page.defaultView.innerHeight);
    const above = anchor.top - needed >= Math.max(bounds.top, 0);
    panel.style.top = `${(below ? anchor.bottom + 6 : anchor.top - needed) - frame.top}px`;
    panel.style.left = `${Math.max(0, Math.min(anchor.left - frame.left, frame.width - panel.offsetWidth))}px`;
    if (below || above) return;
    panel.classList.remove("cc-floating");
    if (card.element.contains(scope().activeElement)) panel.scrollIntoView({ block: "nearest" });
  }

  function addCard(key) {
    const element = parse(
      '<div class="cc"><div></div><div class="cc-panel" aria-live="polite"></div><div class="cc-told" aria-live="polite"></div></div>',
    ).firstElementChild;
    element.cardKey = key;
    const [body, panel, foot] = element.children;
    const card = { key, element, body, panel, foot, nodes: new Map(), unseen: new Map(), seq: 0 };
    root.append(element);
    cards.set(key, card);
    return card;
  }

  function receive(frame) {
    const card = cards.get(frame.card) ?? addCard(frame.card);
    const active = scope().activeElement;
    const focus = card.body.contains(active) && { id: nodeOf(active), caret: active.matches(TYPED) && [active.selectionStart, active.selectionEnd] };
    const whole = frame.steps[0]?.[0] === "card";
    const stop = focus && frame.ack && /remove|vacate/.test(frame.steps[0]?.[0]) ? stops(card).indexOf(active) : -1;
    card.touched = new Set();
    card.vacant = new Map();
    for (const [name, ...values] of frame.steps) STEPS[name](card, ...values);
    card.seen = frame.n;
    for (const [id, change] of [...card.unseen]) {
      const element = card.nodes.get(id);
      if (!element || change.seq <= frame.ack) {
        card.unseen.delete(id);
        if (element) card.touched.add(element);
      } else if (whole) {
        // The connection was lost on the way, so the change is made again.
        if (element.querySelector(TYPED)) element.querySelector(TYPED).value = change.value;
        change.seq = tell(card, id, "change", change.value);
      }
    }
    for (const element of card.touched) if (element.matches(".cc-field")) showValue(card, element);
    if (focus && !card.element.contains(scope().activeElement)) {
      // A control that took itself away leaves the focus to the one that stands in its place.
      focusIn(card.nodes.get(focus.id) ?? (stop < 0 ? null : stops(card).slice(0, stop + 1).pop()), { preventScroll: true });
      if (focus.caret && scope().activeElement?.matches(TYPED)) scope().activeElement.setSelectionRange(...focus.caret);
    }
    if (whole) measure(card);
    if (card.panel.firstChild) place(card);
    if (frame.ack >= card.awaited) release(card);
    if (!clock && frame.steps.some((step) => step.at(-1)?.includes?.("data-cc-age"))) runClocks();
  }

  // WebKit opens a window only during a click or a key, or in a timer that one began in the last second.
  const addresses = [];
  let watching = 0;
  function watchAddresses(turns) {
    clearTimeout(watching);
    watching = turns && setTimeout(() => {
      for (const url of addresses.splice(0)) open(url);
      watchAddresses(turns - 1);
    }, 50);
  }

  function tell(card, node, type, value, more) {
    if (!options.open && /press|answer|activate|key/.test(type)) watchAddresses(18);
    send({ card: card.key, seq: ++card.seq, seen: card.seen, node, type, value, ...more });
    return card.seq;
  }

  function measure(card) {
    const height = Math.round(room() ?? 0);
    if (height && height !== card.height) tell(card, null, "height", (card.height = height));
  }

  function point(card, element) {
    const pressable = (from) => (card.body.contains(from) ? from.closest("[data-cc-press]") : null);
    const id = nodeOf(pressable(element) ?? pressable(scope().activeElement));
    if (id !== card.pointed) tell(card, (card.pointed = id), "point");
  }

  function changed(card, field) {
    const { type, value } = field;
    const held = type === "checkbox" ? field.checked : /radio|select|range/.test(type) ? (type === "range" ? +value : JSON.parse(value)) : value;
    card.unseen.set(nodeOf(field), { seq: tell(card, nodeOf(field), "change", held), value: held });
  }

  const stops = (card) => [...card.body.querySelectorAll(STOP)].filter((stop) => stop.offsetParent);

  function moveOn(card, from) {
    const all = stops(card);
    const next = all.slice(all.indexOf(from) + 1).find((stop) => nodeOf(stop) !== nodeOf(from));
    if (next) focusIn(next.matches(FIELD) ? next.closest("[data-cc-id]") : next);
  }

  // A key can open a prompt, so those typed behind it wait until its frame has said where the focus is.
  function release(card) {
    card.awaited = 0;
    while (card.held.length && !card.awaited) {
      const name = card.held.shift();
      const field = scope().activeElement;
      if (!card.element.contains(field) || key(card, field, name) || !field.matches(TYPED)) continue;
      const [start, end] = [field.selectionStart, field.selectionEnd];
      if (name === "backspace") field.setRangeText("", Math.max(start - 1, 0), end, "end");
      else if (name === "space" || [...name].length === 1) field.setRangeText(name === "space" ? " " : name, start, end, "end");
      changed(card, field);
    }
  }

  function keyName(event) {
    const named = KEY_NAMES[event.key] ?? (NAMED_KEYS.test(event.key) && event.key.toLowerCase());
    // Many layouts type punctuation with AltGr, or on a Mac with Option, which only Firefox calls AltGraph.
    const alt = event.altKey && !/^[!-/:-@[-`{-~]$/.test(event.key);
    const chord = event.metaKey || ((event.ctrlKey || alt) && !event.getModifierState("AltGraph"));
    if (chord) return null;
    return named ? (event.shiftKey ? "shift+" : "") + named : [...event.key].length === 1 ? event.key : null;
  }

  /** Acts on a key, and says whether it did. */
  function key(card, target, name, repeat) {
    const id = nodeOf(target);
    const effects = card.panel.firstChild;
    const awaiting = (seq) => Object.assign(card, { awaited: seq, awaitedAt: target });
    const taken = (element) => {
      const keys = element?.dataset.ccKeys.split(" ") ?? [];
      return keys.includes(name) || (keys[0] === "*" && name !== "escape");
    };
    if (name === "escape" && card.panel.querySelector("button")) return tell(card, null, "answer", false);
    if (/^page/.test(name) && card.panel.matches(".cc-scrolls") && effects) {
      effects.scrollBy(0, (name === "pageup" ? -0.8 : 0.8) * effects.clientHeight);
      return true;
    }
    if (target.matches("[data-cc-press]") && /^(enter|space)$/.test(name)) return repeat || tell(card, id, "press");
    if (name === "enter" && target.matches("[data-cc-submits]")) return repeat || awaiting(tell(card, id, "send", target.value));
    if (name === "enter" && target.matches("input")) return moveOn(card, target) ?? true;
    if (name === "escape" && target.matches("[data-cc-escapable]")) return awaiting(tell(card, id, "cancel"));
    const holder = target.closest("[data-cc-keys]");
    const busy = target !== holder && (target.matches(FIELD) || (target.matches("button,a") && /^(enter|space)$/.test(name)));
    if (!busy && taken(holder)) {
      const now = performance.now();
      const seq = tell(card, nodeOf(holder), "key", name, { paused: now - card.keyedAt > 1000 });
      card.keyedAt = now;
      if (/^(.|enter)$/u.test(name) && !target.matches(FIELD)) awaiting(seq);
      return true;
    }
    if (name === "escape" && !target.matches("select")) target.blur();
    return false;
  }

  const LISTENERS = {
    pointerover: (card, { target }) => card.panel.contains(target) || point(card, target),
    pointerout: (card, { relatedTarget }) => card.element.contains(relatedTarget) || point(card, null),
    focusin: (card, { target }) => point(card, target),
    focusout: (card, { relatedTarget }) => card.element.contains(relatedTarget) || setTimeout(() => point(card, card.body.querySelector("[data-cc-press]:hover"))),
    pointerdown: (card) => (card.seenAtPress = card.seen),
    mousedown(card, event) {
      // A page's small buttons and a long message act for a control, which keeps the focus.
      const keys = event.target.closest(".cc-mini")?.closest("[data-cc-id]").querySelector("[data-cc-keys]");
      if (keys || event.target.closest(".cc-effects")) event.preventDefault();
      keys?.focus({ preventScroll: true });
    },
    click(card, event) {
      const target = event.target.closest(`a[href],[data-cc-click],[data-cc-press],label,${FIELD}`);
      if (!target || (target.closest(":disabled") && !target.matches("a"))) return;
      // A screen reader's click may come with no pointer before it.
      const seen = { seen: (event.detail ? card.seenAtPress : null) ?? card.seen };
      card.seenAtPress = null;
      if (target.matches("a") && options.open) {
        event.preventDefault();
        open(target.href);
      } else if (target.matches("[data-cc-press]")) {
        card.pointed = nodeOf(target);
        tell(card, card.pointed, "press", null, seen);
      } else if (target.dataset.ccClick) {
        for (const [type, value] of JSON.parse(target.dataset.ccClick)) tell(card, nodeOf(target), type, value, seen);
      }
    },
    input: (card, { target }) => target === composing || changed(card, target),
    compositionstart: (card, { target }) => (composing = target),
    compositionend(card, { target }) {
      composing = null;
      changed(card, target);
    },
    keydown(card, event) {
      const name = event.isComposing || event.keyCode === 229 ? null : keyName(event);
      if (!name) return;
      // The frame may never come, so whoever moves to another control can type there.
      const waits = card.awaited && event.target === card.awaitedAt;
      if (event.repeat && card.panel.contains(event.target)) event.preventDefault();
      else if (waits ? event.repeat || card.held.push(name) : key(card, event.target, name, event.repeat)) event.preventDefault();
    },
    wheel(card, event) {
      const rows = event.target.closest("[data-cc-more]");
      const upright = Math.abs(event.deltaY) > Math.abs(event.deltaX) && !event.ctrlKey;
      if (!upright || !rows?.dataset.ccMore.includes(event.deltaY < 0 ? "up" : "down")) return;
      event.preventDefault();
      card.wheel = (card.wheel ?? 0) + event.deltaY / (event.deltaMode ? 1 : ROW_PX);
      const whole = Math.trunc(card.wheel);
      card.wheel -= whole;
      if (whole) tell(card, nodeOf(rows), "scroll", whole);
    },
  };

  let clock = 0;
  const started = new WeakMap();
  function runClocks() {
    const timers = root.querySelectorAll("[data-cc-age]");
    for (const timer of timers) {
      const age = +timer.dataset.ccAge;
      if (started.get(timer)?.age !== age) started.set(timer, { age, at: performance.now() });
      const now = age + performance.now() - started.get(timer).at;
      const total = age < 0 ? Math.ceil(Math.max(-now, 0) / 1000) : Math.floor(now / 1000);
      const [minutes, seconds] = [Math.floor(total / 60), total % 60];
      const short = minutes ? `${minutes}m ${seconds}s` : `${seconds}s`;
      timer.textContent = timer.matches(".cc-clock") ? `${minutes}:${String(seconds).padStart(2, "0")}` : short;
    }
    clock = timers.length && setTimeout(runClocks, 1000);
  }

  const mounted = new AbortController();
  const { signal } = mounted;
  for (const [type, listener] of Object.entries(LISTENERS)) {
    root.addEventListener(type, (event) => {
      const card = cardOf(event.target);
      if (card) listener(card, event);
    }, { passive: false, signal });
  }
  page.defaultView.addEventListener("resize", () => cards.forEach((card) => (measure(card), place(card))), { signal });

  /** Takes away every card but these. */
  function keep(keys) {
    for (const [name, card] of cards) {
      if (keys.includes(name)) continue;
      card.element.remove();
      cards.delete(name);
    }
  }

  return {
    receive,
    keep,
    unmount() {
      keep([]);
      mounted.abort();
    },
  };
}
