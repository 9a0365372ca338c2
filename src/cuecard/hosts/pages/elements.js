// The steps of a frame that add, move and change a card's elements, as render/html/mirror.py lists them.
// An element that stays is changed in place, so it keeps its focus, its scroll and its selected text.
function elementSteps(page, watchWidth) {
  const template = page.createElement("template");

  function parse(html) {
    template.innerHTML = html;
    return template.content;
  }

  function adopt(card, html) {
    const made = parse(html);
    for (const element of made.querySelectorAll("[data-cc-fit]")) watchWidth(element);
    for (const element of made.querySelectorAll("[data-cc-id]")) card.nodes.set(element.dataset.ccId, element);
    return made;
  }

  function forget(card, id) {
    const element = card.nodes.get(id);
    for (const gone of [element, ...element.querySelectorAll("[data-cc-id]")]) card.nodes.delete(gone.dataset.ccId);
    return element;
  }

  const slotOf = (element) => (element.hasAttribute("data-cc-slot") ? element : element.querySelector("[data-cc-slot]"));
  const shape = (node) => node.nodeName + (node.classList?.[0] ?? "");

  function morph(old, made) {
    if (old.nodeType !== 1) {
      if (old.data !== made.data) old.data = made.data;
      return;
    }
    for (const name of old.getAttributeNames()) if (!made.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of made.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    if (!made.matches("[data-cc-slot],[data-cc-aside]")) morphRange(old, [...old.childNodes], [...made.childNodes], null);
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

  const steps = {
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
    aside: (card, id, ...change) => steps.parts(card, id, ...change, card.nodes.get(id).querySelector("[data-cc-aside]")),
    parts(card, id, start, count, html, slot = slotOf(card.nodes.get(id))) {
      const olds = Array.from({ length: count }, (_, index) => slot.children[start + index]);
      morphRange(slot, olds, [...parse(html).children], slot.children[start + count] ?? null);
    },
  };

  return { parse, adopt, morphRange, steps };
}
