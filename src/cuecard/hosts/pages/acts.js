// Turns the browser's events into what the person did to a card: keys, clicks, typing, pointing and selecting.
// render/html/markup.py lists the attributes that it acts on. `mount` is what it needs of cards.js.
function listenForActs(root, options, signal, mount) {
  const { cards, view, shared, FIELD, STOP, TYPED, scope, nodeOf, cardOf, focusIn, toEnd, open, tell, act, look, noteScroll } = mount;
  const page = root.ownerDocument;
  const KEY_NAMES = { " ": "space", ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
  const NAMED_KEYS = /^(Home|End|PageUp|PageDown|Enter|Escape|Backspace|Delete)$/;
  const CONTROL = "[data-cc-keys],[data-cc-press]";
  const CLICKABLE = `a[href],.cc-add,[data-cc-click],[data-cc-press],label,${FIELD}`;
  const LONGEST_OVER = 100_000;
  const pointer = { down: false, place: null, target: null, came: null, clicked: null };

  function point(card, element) {
    const pressable = (from) => (card.body.contains(from) ? from.closest("[data-cc-press]") : null);
    const id = nodeOf(pressable(element) ?? pressable(scope().activeElement));
    if (id !== card.pointed) tell(card, (card.pointed = id), "point");
  }

  // Not on `pointerover`, which also comes when a frame puts an option under a pointer that rests.
  function hover(card, { target, screenX, screenY }) {
    const [option, place] = [target.closest("[data-cc-hover]"), `${screenX},${screenY}`];
    if (place === card.hoveredAt || view.locked) return;
    if (option && option !== card.hovered) tell(card, nodeOf(option), "hover", JSON.parse(option.dataset.ccHover));
    Object.assign(card, { hovered: option, hoveredAt: place });
  }

  function changed(card, field) {
    const { type, value } = field;
    const held = type === "checkbox" ? field.checked : /radio|select|range/.test(type) ? (type === "range" ? +value : JSON.parse(value)) : value;
    const before = field.matches(TYPED) ? (shared.texts.get(field) ?? field.defaultValue) : null;
    shared.texts.set(field, value);
    act(card, nodeOf(field), "change", held, { over: before !== null && before.length < LONGEST_OVER ? before : undefined });
  }

  const stops = (card) => [...card.body.querySelectorAll(STOP)].filter((stop) => stop.offsetParent);

  function moveOn(card, from) {
    const all = stops(card);
    const next = all.slice(all.indexOf(from) + 1).find((stop) => nodeOf(stop) !== nodeOf(from));
    if (next) focusIn(next.matches(FIELD) ? next.closest("[data-cc-id]") : next);
    if (next) tell(card, nodeOf(next), "focus");
    return true;
  }

  function keyName(event) {
    const named = KEY_NAMES[event.key] ?? (NAMED_KEYS.test(event.key) && event.key.toLowerCase());
    // Many layouts type punctuation with AltGr, or on a Mac with Option, which only Firefox calls AltGraph.
    const alt = event.altKey && !/^[!-/:-@[-`{-~]$/.test(event.key);
    const chord = event.metaKey || ((event.ctrlKey || alt) && !event.getModifierState("AltGraph"));
    const name = `${"ctrl+".repeat(event.ctrlKey)}${"alt+".repeat(event.altKey)}${event.key}`;
    if (chord) return !event.metaKey && event.target.dataset?.ccChords?.split(" ").includes(name) ? name : null;
    return named ? (event.shiftKey ? "shift+" : "") + named : [...event.key].length === 1 ? event.key : null;
  }

  const isFollowing = (card) => card.leading > card.ack && card.leading > card.movedAt;

  /** Forwards a key, and says whether the browser must leave it alone. */
  function key(card, target, name, repeat) {
    const [control, presses] = [target.closest(CONTROL), /^(enter|space)$/.test(name)];
    const message = card.panel.matches(".cc-scrolls") && card.panel.firstChild;
    const paging = { pageup: -1, pagedown: 1 }[name];
    if (paging && message) return message.scrollBy(0, paging * 0.8 * message.clientHeight) ?? true;
    if (paging && target.matches("div[data-cc-rows]")) return boxes.turn(target, paging), true;
    if (repeat && presses && !target.matches(`${FIELD},[data-cc-keys]`)) return true;
    // The last act may have moved the focus, as to a prompt. Only the server knows yet where this key belongs.
    if (isFollowing(card)) return act(card, nodeOf(target), "key", name, { follows: true });
    if (card.panel.contains(target)) return /^(escape|y|n)$/.test(name) && act(card, card.anchor, "key", name);
    if (target.matches(TYPED)) {
      // In a form, only the server knows where Enter leads: it may turn the step.
      const told = "[data-cc-submits],[data-role=form] input,[data-role=note] input";
      if (name === "enter" && target.matches("input") && !target.matches(told)) return moveOn(card, target);
      const ends = /^(escape|(alt|ctrl)\+.)$/.test(name) || (name === "enter" && target.matches(told));
      return ends && (repeat || act(card, nodeOf(target), "key", name));
    }
    const isNative = target.matches("select") ? name !== "?" : presses && target !== control && target.matches("a,button:not([role=tab])");
    if (isNative || (name === "space" && target.matches(FIELD)) || !card.body.parentNode.contains(target)) return false;
    const isCharacter = [...name].length === 1;
    const more = { option: target.matches("[type=radio]") ? [...control.querySelectorAll("[type=radio]")].indexOf(target) : undefined };
    if (target.matches("[data-cc-aim]") && !card.pending.length) {
      look(card, true);
      more.unseen = !(card.asked > card.ack) && !boxes.inSight(target).some((row) => row.matches(".cc-cursor"));
    }
    // A box of lines that takes no keys scrolls by them, as any other does.
    if (target.matches("[data-cc-rows]") && target !== control && name !== "escape") return false;
    act(card, nodeOf(control ?? target), "key", name, more);
    const taken = [control?.dataset.ccKeys, target.closest(".sf-root").dataset.ccKeys].join(" ").split(" ");
    return isCharacter || taken.includes(name) || taken.includes("*") || (presses && Boolean(control?.matches("[data-cc-press]")));
  }

  function notePointer(event) {
    const [place, element] = [`${event.screenX},${event.screenY}`, event.target.closest(CLICKABLE)];
    // Not the element itself, which a frame may make anew.
    const target = `${nodeOf(element)} ${element?.dataset.ccClick}`;
    const isStill = place === pointer.place && event.pointerType === "mouse";
    if (target !== pointer.target) pointer.came = isStill && !pointer.scrolled ? performance.now() : null;
    Object.assign(pointer, { place, target, scrolled: isStill && pointer.scrolled });
  }

  /** How a click came, for the server to judge whether it was aimed. A key's or a screen reader's has no place. */
  function aiming(card, event) {
    if (!event.detail || !pointer.pressed) return {};
    const { clicked, pressed, came } = pointer;
    Object.assign(pointer, { clicked: [event.screenX, event.screenY], pressed: null });
    return { ...pressed, came, again: Boolean(clicked) && Math.hypot(event.screenX - clicked[0], event.screenY - clicked[1]) < 12 };
  }

  const lineAt = (node) => (node?.nodeType === 1 ? node : node?.parentElement)?.closest("[data-cc-ranges] [data-cc-at]");

  /** Lines whose text is selected are the range to comment on. */
  function takeSelection() {
    const selection = scope().getSelection?.() ?? page.getSelection();
    const [first, last] = selection.isCollapsed || pointer.down ? [] : [selection.anchorNode, selection.focusNode].map(lineAt);
    const range = first && last && nodeOf(first) === nodeOf(last) && root.contains(first) && [boxes.at(first), boxes.at(last)];
    // A selection that ends at the start of a line has none of it.
    if (range && range[1] > range[0] && !selection.focusOffset && !selection.toString().split("\n").at(-1)) range[1]--;
    if (range && `${range}` !== pointer.selected) act(cardOf(first), nodeOf(first), "range", range);
    pointer.selected = range && `${range}`;
    return Boolean(range);
  }

  function dragTo(row) {
    const { first, box } = pointer.drag;
    pointer.drag.last = row ? boxes.at(row) : null;
    for (const each of box.querySelectorAll("[data-cc-at]")) {
      each.classList.toggle("cc-dragged", Boolean(row) && (boxes.at(each) - first) * (boxes.at(each) - pointer.drag.last) <= 0);
    }
  }

  function release(event) {
    const { drag } = pointer;
    pointer.down = false;
    if (!drag) return;
    const { first, last, box } = drag;
    dragTo(null);
    pointer.drag = null;
    pointer.dragged = event.type === "pointerup" && first !== last;
    if (pointer.dragged && box.isConnected) act(cardOf(box), nodeOf(box), "range", [first, last], { comments: true });
  }

  const LISTENERS = {
    pointerover(card, event) {
      notePointer(event);
      if (pointer.drag?.box.contains(lineAt(event.target))) dragTo(lineAt(event.target));
      if (!card.panel.contains(event.target)) point(card, event.target);
    },
    pointermove(card, event) {
      notePointer(event);
      hover(card, event);
    },
    pointerout: (card, { relatedTarget, pointerType }) => pointerType === "touch" || card.element.contains(relatedTarget) || point(card, null),
    focusin(card, { target }) {
      if (!shared.steering && !pointer.focusing && card.body.contains(target)) {
        card.movedAt = card.seq;
        tell(card, nodeOf(target), "focus");
        // Tab selects all of a field's text, and the next letter would replace it.
        if (target.matches(TYPED) && card.tabbed) toEnd(target);
      }
      card.tabbed = false;
      point(card, target);
    },
    focusout(card, { target, relatedTarget }) {
      if (!shared.steering && target.isConnected && scope().activeElement !== target) card.focus = null;
      if (!card.element.contains(relatedTarget)) setTimeout(() => point(card, card.body.querySelector("[data-cc-press]:hover")));
    },
    pointerdown(card, event) {
      notePointer(event);
      const row = event.pointerType !== "touch" && !event.button && event.target.closest(".cc-n,.cc-add") && lineAt(event.target);
      if (row) pointer.drag = { first: boxes.at(row), last: boxes.at(row), box: row.closest("[data-cc-rows]") };
      Object.assign(pointer, { down: true, dragged: false, pressed: { seen: card.seen, painted: card.painted, at: performance.now() } });
      if (!event.target.matches(".cc-scroll")) card.movedAt = card.seq;
    },
    mousedown(card, event) {
      const { target } = event;
      pointer.focusing = setTimeout(() => (pointer.focusing = false));
      // Small buttons act for a control, which gets the focus. A message and a scroll bar leave it where it is.
      const acts = target.closest(".cc-mini,.cc-entry,.cc-add,[data-cc-ranges] .cc-n") || (event.shiftKey && lineAt(target));
      if (acts || target.closest(".cc-effects,.cc-answers") || target.matches(".cc-scroll,.cc-outline")) event.preventDefault();
      if (acts) focusIn(target.closest(".cc-paged"), { preventScroll: true });
    },
    click(card, event) {
      const target = event.target.closest(CLICKABLE);
      if (!target || pointer.dragged || (target.closest(":disabled") && !target.matches("a"))) return;
      const [how, row] = [aiming(card, event), lineAt(target)];
      const id = card.panel.contains(target) ? card.anchor : nodeOf(target);
      if (target.matches("a") && options.open) {
        event.preventDefault();
        open(target.href);
      } else if (target.matches("[data-cc-press]")) {
        act(card, (card.pointed = id), "press", null, how);
      } else if (target.matches(".cc-add")) {
        if (row.matches(".cc-selected")) act(card, id, "click", [["key", "c"]], how);
        else act(card, id, "range", [boxes.at(row), boxes.at(row)], { ...how, comments: true });
      } else if (target === row && event.shiftKey) {
        act(card, id, "range", [null, boxes.at(row)]);
      } else if (target.dataset.ccClick && !(target === row && takeSelection())) {
        const events = JSON.parse(target.dataset.ccClick);
        const [type, value] = events[0];
        if (type === "dismiss") tell(card, null, type);
        else act(card, id, ...(type === "answer" ? [type, value] : ["click", events]), how);
      }
    },
    input: (card, { target }) => target === shared.composing || changed(card, target),
    paste(card, event) {
      if (!isFollowing(card)) return;
      event.preventDefault();
      act(card, null, "paste", event.clipboardData.getData("text/plain"), { follows: true });
    },
    compositionstart: (card, { target }) => (shared.composing = target),
    compositionend(card, { target }) {
      shared.composing = null;
      changed(card, target);
    },
    keydown(card, event) {
      card.hovered = null;
      const name = event.isComposing || event.keyCode === 229 ? null : keyName(event);
      if (name && key(card, event.target, name, event.repeat)) event.preventDefault();
    },
    wheel: () => (pointer.scrolled = true),
    scroll(card, { target }) {
      if (!target.matches("[data-cc-rows]")) return;
      noteScroll(card, nodeOf(target), target.scrollTop);
      look(card);
    },
  };

  for (const [type, listener] of Object.entries(LISTENERS)) {
    root.addEventListener(type, (event) => {
      const card = cardOf(event.target);
      if (card) listener(card, event);
    }, { passive: type === "wheel", capture: type === "scroll", signal });
  }
  for (const type of ["pointerup", "pointercancel"]) page.addEventListener(type, (event) => (release(event), takeSelection()), { signal });
  let selecting;
  page.addEventListener("selectionchange", () => (clearTimeout(selecting), (selecting = setTimeout(takeSelection, 250))), { signal });
  page.addEventListener("keydown", (event) => {
    pointer.focusing = false;
    for (const card of cards.values()) card.tabbed = event.key === "Tab";
    // While nothing has the focus, the newest card in view that listens for keys gets them.
    const inView = (element) => element.getBoundingClientRect().bottom > 0 && element.getBoundingClientRect().top < page.defaultView.innerHeight;
    const listening = options.ownsPage && event.target === page.body && [...root.querySelectorAll(".sf-root[data-cc-keys]")].findLast(inView);
    if (!listening || /^(escape)?$/.test(keyName(event) ?? "")) return;
    listening.focus({ preventScroll: true });
    if (key(cardOf(listening), listening, keyName(event))) event.preventDefault();
  }, { signal });
}
