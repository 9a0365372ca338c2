// Paints the frames that an HtmlViewer makes, and keeps what is sent to it until it has been heard. It knows no
// kind of node: render/html/mirror.py lists the steps. acts.js finds out what the person does.
function mountCards(root, send, options = {}) {
  const page = root.ownerDocument;
  const scope = () => root.getRootNode();
  const room = options.height ?? (() => page.defaultView.innerHeight);
  const open = options.open ?? ((url) => page.defaultView.open(url, "_blank", "noopener,noreferrer"));
  const cards = new Map();
  const FIELD = "input,textarea,select";
  const STOP = `:is(a[href],button,${FIELD},[tabindex]):not(:disabled,[tabindex="-1"],.cc-scroll:not([data-cc-keys]))`;
  const TYPED = "input[type=text],textarea";
  const shared = {
    composing: null, // The field in which an input method is at work.
    steering: false, // Whether a frame is moving the focus, and not the person.
    texts: new WeakMap(), // What each field held before its last change.
  };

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
    shared.steering = true;
    stop.focus({ preventScroll });
    shared.steering = false;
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
      if (field === shared.composing || nodeOf(field) !== element.dataset.ccId) continue;
      if (field.options) for (const option of field.options) option.selected = option.defaultSelected;
      else if (/checkbox|radio/.test(field.type)) field.checked = field.defaultChecked;
      else if (field.value !== field.defaultValue) field.value = field.defaultValue;
      shared.texts.set(field, field.value);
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
    shared.steering = true;
    for (const [name, ...values] of frame.steps) STEPS[name]?.(card, ...values);
    shared.steering = false;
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
      if (field) shared.texts.set(field, (field.value = value));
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
  listenForActs(root, options, signal, {
    cards, view, shared, FIELD, STOP, TYPED, scope, nodeOf, cardOf, focusIn, toEnd, open, tell, act, look, noteScroll,
  });
  return view;
}
