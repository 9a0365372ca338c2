// Paints the frames that an HtmlViewer makes, and sends it what the person does. It knows no kind of node:
// render/html/markup.py lists the attributes that it acts on, and render/html/mirror.py the steps.
function mountCards(root, send, options = {}) {
  const page = root.ownerDocument;
  const scope = () => root.getRootNode();
  const room = options.height ?? (() => page.defaultView.innerHeight);
  const open = options.open ?? ((url) => page.defaultView.open(url, "_blank", "noopener,noreferrer"));
  const cards = new Map();
  const FIELD = "input,textarea,select";
  const STOP = `:is(a[href],button,${FIELD},[tabindex]):not(:disabled,[tabindex="-1"],.cc-scroll:not([data-cc-keys]))`;
  const TYPED = "input[type=text],textarea";
  const KEY_NAMES = { " ": "space", ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
  const NAMED_KEYS = /^(Home|End|PageUp|PageDown|Enter|Escape|Backspace|Delete)$/;
  const CONTROL = "[data-cc-keys],[data-cc-press]";
  const CLICKABLE = `a[href],.cc-add,[data-cc-click],[data-cc-press],label,${FIELD}`;
  const LONGEST_OVER = 100_000;
  let composing = null;
  let steering = false; // Whether a frame is moving the focus, and not the person.
  const pointer = { down: false, place: null, target: null, came: null, clicked: null };

  const texts = new WeakMap(); // What each field held before its last change.
  const widths = new WeakMap();
  const fitting = new page.defaultView.ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const width = Math.floor(contentRect.width);
      if (!target.isConnected) fitting.unobserve(target);
      else if (width && width !== widths.get(target)) tell(cardOf(target), nodeOf(target), "width", width);
      widths.set(target, width);
    }
  });

  const nodeOf = (element) => element?.closest("[data-cc-id]")?.dataset.ccId;
  const cardOf = (element) => cards.get(element.closest?.(".cc")?.cardKey);

  const { parse, adopt, morphRange, steps } = elementSteps(page, (element) => fitting.observe(element));
  const STEPS = {
    ...steps,
    card(card, html) {
      card.nodes.clear();
      card.body.replaceChildren(adopt(card, html));
      card.panel.replaceChildren();
      card.foot.replaceChildren();
      Object.assign(card, { pointed: undefined, height: null, painted: performance.now() });
    },
    panel(card, id, html) {
      Object.assign(card, { anchor: id, painted: performance.now() });
      morphRange(card.panel, [...card.panel.childNodes], [...parse(html).childNodes], null);
    },
    foot: (card, html) => card.foot.replaceChildren(parse(html)),
    measure: (card) => ((card.height = null), measure(card)),
    open: (card, url) => (watching ? addresses.push(url) : open(url)),
    copy: (card, text) => copy(text),
  };

  // These steps need the frame's layout, so they come last. One for an act that the person has since moved on
  // from, by Tab or a click, does not take their focus back.
  const MOVES = {
    scroll(card, id, at, how) {
      const box = boxOf(card, id);
      if (box && !(how === "first" && card.marks.has(id))) boxes.scrollTo(box, at, how === "first" ? "top" : how);
      if (box) card.looks.set(id, { top: box.scrollTop });
    },
    reveal(card, id) {
      const element = card.nodes.get(id);
      const column = element?.querySelector(".cc-th.cc-current");
      const cursor = element?.querySelector(".cc-cursor")?.getBoundingClientRect();
      const isOffPage = cursor && (cursor.top < 0 || cursor.top + 20 > page.defaultView.innerHeight);
      if (isOffPage) (boxOf(card, id) || element.querySelector(".cc-cursor")).scrollIntoView({ block: "nearest" });
      if (column) boxes.nudge(element.querySelector(".cc-scroll"), column);
    },
    focus(card, seq, id, option) {
      if (!id) place(card);
      // A prompt that has come or gone has changed the room for rows.
      for (const known of card.looks.values()) known.due = true;
      if (seq > card.movedAt && mayFocus()) focusIn(id ? card.nodes.get(id) : card.panel, { option });
    },
    leave: (card, seq) => seq > card.movedAt && card.element.contains(scope().activeElement) && scope().activeElement.blur(),
  };

  // A card in a frame must not take the keyboard from the page round it.
  const mayFocus = () => page.hasFocus() || page.defaultView.parent === page.defaultView;

  const boxOf = (card, id) => card.nodes.get(id)?.matches(".cc-paged") && card.nodes.get(id).querySelector("[data-cc-rows]");

  function focusIn(element, { option, preventScroll } = {}) {
    if (!element) return;
    const radio = element.querySelectorAll("[type=radio]")[option] ?? element.querySelector("[type=radio]:checked");
    const stop = element.matches(STOP) ? element : (radio ?? element.querySelector(STOP));
    if (!stop || stop === scope().activeElement) return;
    steering = true;
    stop.focus({ preventScroll });
    steering = false;
    if (stop.matches(TYPED)) toEnd(stop);
    if (stop.matches(TYPED) && !preventScroll) element.scrollIntoView({ block: "nearest" });
  }

  const toEnd = (field) => field.setSelectionRange(field.value.length, field.value.length);

  // Only a secure page has `navigator.clipboard`, and a frame may not be allowed to use it.
  async function copy(text) {
    try {
      await page.defaultView.navigator.clipboard.writeText(text);
    } catch {
      const give = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
      page.addEventListener("copy", give);
      page.execCommand("copy");
      page.removeEventListener("copy", give);
    }
  }

  // A field shows what the card holds, except while the card has yet to see what was done to it.
  function showValue(card, element) {
    if (card.pending.some(({ node, type }) => type === "change" && node === element.dataset.ccId)) return;
    for (const field of element.querySelectorAll(FIELD)) {
      if (field === composing || nodeOf(field) !== element.dataset.ccId) continue;
      if (field.options) for (const option of field.options) option.selected = option.defaultSelected;
      else if (/checkbox|radio/.test(field.type)) field.checked = field.defaultChecked;
      else if (field.value !== field.defaultValue) field.value = field.defaultValue;
      texts.set(field, field.value);
    }
  }

  function place(card) {
    const { panel, element } = card;
    const control = panel.firstChild && card.nodes.get(card.anchor);
    const anchor = (control?.querySelector(".cc-foot") ?? control)?.getBoundingClientRect();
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
    const card = { key, element, body, panel, foot, nodes: new Map(), pending: [], looks: new Map(), seq: 0, ack: 0, leading: 0, movedAt: 0 };
    root.append(element);
    cards.set(key, card);
    return card;
  }

  function receive(frame) {
    const card = cards.get(frame.card) ?? addCard(frame.card);
    const active = scope().activeElement;
    if (card.body.contains(active)) card.focus = { id: nodeOf(active), caret: active.matches(TYPED) && [active.selectionStart, active.selectionEnd] };
    else if (active && active !== page.body) card.focus = null;
    const typedToEnd = active?.matches(TYPED) && active.selectionStart === active.value.length ? active.value : null;
    const whole = frame.steps[0]?.[0] === "card";
    const changing = whole ? [...card.looks.keys()] : [...new Set(frame.steps.map((step) => step[1]))];
    card.marks = new Map(changing.filter((id) => card.looks.has(id) && boxOf(card, id)).map((id) => [id, boxes.mark(boxOf(card, id))]));
    for (const [id, { top }] of card.marks) noteScroll(card, id, top);
    card.touched = new Set();
    card.vacant = new Map();
    steering = true;
    for (const [name, ...values] of frame.steps) STEPS[name]?.(card, ...values);
    steering = false;
    card.seen = frame.n;
    acknowledge(card, frame, whole);
    for (const element of card.touched) if (element.matches(".cc-field")) showValue(card, element);
    // Letters that the server typed for the page go before its caret.
    if (typedToEnd !== null && active.value !== typedToEnd && card.body.contains(active)) toEnd(active);
    for (const [id, mark] of card.marks) {
      if (!boxOf(card, id)) continue;
      boxes.restore(boxOf(card, id), mark);
      card.looks.set(id, { ...card.looks.get(id), top: boxOf(card, id).scrollTop, due: true, ...(whole && { said: null }) });
    }
    if (card.focus && mayFocus() && !card.element.contains(scope().activeElement) && card.nodes.has(card.focus.id)) {
      const { id, caret } = card.focus;
      focusIn(card.nodes.get(id), { preventScroll: true });
      if (caret && typedToEnd === null && scope().activeElement?.matches(TYPED)) scope().activeElement.setSelectionRange(...caret);
    }
    if (whole) measure(card);
    for (const [name, ...values] of frame.steps) MOVES[name]?.(card, ...values);
    for (const [name, id] of frame.steps) {
      const current = (name === "aside" || name === "scroll") && card.nodes.get(id)?.querySelector("[aria-current]");
      if (current) boxes.nudge(current.parentElement, current);
    }
    look(card);
    if (card.panel.firstChild) place(card);
    if (view.locked) view.lock(true);
    if (!clock && frame.steps.some((step) => step.at(-1)?.includes?.("data-cc-age"))) runClocks();
    if (!card.asking && frame.steps.some((step) => step.at(-1)?.includes?.("data-cc-again"))) askAgain(card);
  }

  // An act waits in `pending` until a frame says that it was heard. After a lost link it is sent again: to a
  // server that knows how far it had got, as it was; to any other only if that cannot do it twice.
  function acknowledge(card, { n, ack }, whole) {
    card.ack = ack ?? card.ack;
    for (const { node, seq } of card.pending) if (seq <= card.ack && card.nodes.has(node)) card.touched.add(card.nodes.get(node));
    card.pending = card.pending.filter(({ seq }) => seq > card.ack);
    if (n === 1 && (card.ack || ack !== undefined)) {
      const waiting = card.pending.splice(0);
      const again = ack === undefined ? waiting.filter(({ type }) => type === "change") : waiting;
      card.pending = again.map((message) => ({ ...message, seq: ack === undefined ? ++card.seq : message.seq, seen: 0, late: true }));
      card.pending.forEach((message) => send(message));
      if (again.length < waiting.length) tell(card, null, "lost");
      Object.assign(card, { asked: 0, leading: card.pending.length && card.leading });
    }
    for (const { node, type, value } of whole ? card.pending : []) {
      const field = type === "change" && card.nodes.get(node)?.querySelector(TYPED);
      if (field) texts.set(field, (field.value = value));
    }
  }

  function noteScroll(card, id, top) {
    const known = card.looks.get(id);
    if (Math.abs(top - (known?.top ?? 0)) >= 1) card.looks.set(id, { ...known, top, scrolled: true });
  }

  /** Say which rows are in sight, once the last such message has been answered, or `now`. */
  function look(card, now) {
    for (const [id, known] of card.looks) {
      const box = boxOf(card, id);
      if (!box) card.looks.delete(id);
      if (!box || (card.asked > card.ack && !now) || (known.said && !known.scrolled && !known.due)) continue;
      const sight = boxes.sight(box);
      const isNews = sight && `${sight}` !== known.said;
      if (isNews) card.asked = tell(card, id, "look", sight, { scrolled: known.scrolled });
      card.looks.set(id, { top: known.top, said: `${sight}` });
    }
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
    const message = { card: card.key, seq: ++card.seq, seen: card.seen, painted: card.painted, at: performance.now(), node, type, value, ...more };
    if (send(message) !== false && more?.acts) card.pending.push(message);
    return card.seq;
  }

  /** Tell of something that the person did. Unless it is only a new value, it may move their focus. */
  function act(card, node, type, value, more) {
    if (view.locked) return true;
    look(card, true);
    // While the card has yet to answer, the page does not know where the cursor is.
    const isCurrent = !card.pending.length && !(card.asked > card.ack);
    const over = (isCurrent && boxOf(card, node)?.dataset?.ccAim) || undefined;
    if (!options.open && type !== "change") watchAddresses(18);
    const seq = tell(card, node, type, value, { acts: true, over, ...more });
    if (type !== "change") card.leading = seq;
    return true;
  }

  function measure(card) {
    const height = Math.round(room() ?? 0);
    if (!height || height === card.height) return;
    card.element.style.setProperty("--cc-room", `${height}px`);
    tell(card, null, "height", (card.height = height));
    for (const known of card.looks.values()) known.due = true;
  }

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
    const before = field.matches(TYPED) ? (texts.get(field) ?? field.defaultValue) : null;
    texts.set(field, value);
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
      if (!steering && !pointer.focusing && card.body.contains(target)) {
        card.movedAt = card.seq;
        tell(card, nodeOf(target), "focus");
        // Tab selects all of a field's text, and the next letter would replace it.
        if (target.matches(TYPED) && card.tabbed) toEnd(target);
      }
      card.tabbed = false;
      point(card, target);
    },
    focusout(card, { target, relatedTarget }) {
      if (!steering && target.isConnected && scope().activeElement !== target) card.focus = null;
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
    input: (card, { target }) => target === composing || changed(card, target),
    paste(card, event) {
      if (!isFollowing(card)) return;
      event.preventDefault();
      act(card, null, "paste", event.clipboardData.getData("text/plain"), { follows: true });
    },
    compositionstart: (card, { target }) => (composing = target),
    compositionend(card, { target }) {
      composing = null;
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

  function askAgain(card) {
    card.asking = setTimeout(() => {
      const waiting = card.element.isConnected ? card.body.querySelectorAll("[data-cc-again]") : [];
      for (const element of waiting) tell(card, nodeOf(element), "again");
      card.asking = 0;
      if (waiting.length) askAgain(card);
    }, 200);
  }

  let clock = 0;
  const started = new WeakMap();
  function runClocks() {
    const timers = root.querySelectorAll("[data-cc-age]");
    for (const timer of timers) {
      const age = +timer.dataset.ccAge;
      if (started.get(timer)?.age !== age) started.set(timer, { age, at: performance.now() });
      const now = age + performance.now() - started.get(timer).at;
      const total = Math.floor((age < 0 ? Math.max(-now, 0) : now) / 1000);
      const parts = { h: Math.floor(total / 3600), m: Math.floor(total / 60) % 60, s: total % 60 };
      const [, form] = JSON.parse(timer.dataset.ccForms).find(([from]) => total >= from);
      timer.textContent = form.replace(/\{(\w)(:02)?\}/g, (_, name, padded) => `${parts[name]}`.padStart(padded ? 2 : 1, "0"));
    }
    clock = timers.length && setTimeout(runClocks, 1000);
  }

  const mounted = new AbortController();
  const { signal } = mounted;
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
  page.defaultView.addEventListener("resize", () => cards.forEach((card) => (measure(card), place(card), look(card))), { signal });

  /** Takes away every card but these. */
  function keep(keys) {
    for (const [name, card] of cards) {
      if (keys.includes(name)) continue;
      card.element.remove();
      cards.delete(name);
    }
  }

  const view = {
    receive,
    keep,
    locked: false,
    /** While they are locked, the cards can only be read. */
    lock(locked) {
      view.locked = locked;
      for (const body of root.querySelectorAll(".cc-body")) body.disabled = locked || !body.closest(".cc-phase-live,.cc-phase-preview");
    },
    unmount() {
      keep([]);
      mounted.abort();
    },
  };
  return view;
}
