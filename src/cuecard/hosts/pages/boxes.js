// The geometry of a box that scrolls through more rows than it holds: which rows are in sight, and how to keep
// them there while others come and go. render/html/scrolling.py decides which rows it holds.
const boxes = (() => {
  const rect = (element) => element.getBoundingClientRect();
  const at = (row) => +row.dataset.ccAt;
  const rowsOf = (box) => [...box.querySelectorAll("[data-cc-at]:not(.cc-pinned)")];
  const headsOf = (box) => [...box.querySelectorAll(".cc-th")];
  const sticks = (row) => row.matches(".cc-row-file,.cc-row-hunk");
  const isAtEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight < 4;

  /** Where a row would be if it did not stick. */
  function topOf(row) {
    if (!sticks(row)) return rect(row).top;
    const before = row.previousElementSibling;
    return before ? topOf(before) + rect(before).height : rect(row.parentElement).top;
  }

  /** The height of the headings that stay over the rows. */
  const cover = (box) => [":scope > * > table > thead", ".cc-row-file", ".cc-row-hunk"].reduce((sum, name) => sum + (box.querySelector(name)?.offsetHeight ?? 0), 0);
  const coverOver = (box, row) => (row.matches(".cc-row-file") ? 0 : cover(box) - (sticks(row) ? row.offsetHeight : 0));

  function inSight(box) {
    const { top } = rect(box);
    return rowsOf(box).filter((row) => {
      const middle = topOf(row) + Math.min(row.offsetHeight / 2, 10);
      return topOf(row) + row.offsetHeight - 8 > top + coverOver(box, row) && middle < top + box.clientHeight;
    });
  }

  /** The first and last position in sight. In the empty room, those that belong there. */
  function sight(box) {
    const found = inSight(box).map(at);
    if (found.length) return [Math.min(...found), Math.max(...found)];
    const [start, stop, total] = box.dataset.ccRows.split(" ").map(Number);
    if (!total || !box.clientHeight) return null;
    const { paddingTop, paddingBottom } = box.firstElementChild.style;
    const [above, below] = [parseFloat(paddingTop), parseFloat(paddingBottom)];
    const past = box.scrollTop - (box.scrollHeight - below);
    const screen = Math.ceil(box.clientHeight / 30);
    const first = box.scrollTop < above ? (start * box.scrollTop) / above : isAtEnd(box) ? total - screen : stop + ((total - stop) * past) / (below || 1);
    const clamp = (position) => Math.max(0, Math.min(Math.round(position), total - 1));
    return [clamp(first), clamp(first + screen - 1)];
  }

  /** Where the box is scrolled to, in terms that outlast its rows. */
  function mark(box) {
    const row = inSight(box).find((each) => !sticks(each));
    const atEnd = isAtEnd(box) && ((!row && box.scrollTop > 0) || box.hasAttribute("data-cc-tail"));
    const widths = headsOf(box).map((head) => rect(head).width);
    return { at: row ? at(row) : sight(box)?.[0], y: row ? topOf(row) - rect(box).top : null, atEnd, top: box.scrollTop, left: box.scrollLeft, widths };
  }

  function restore(box, mark) {
    // A table's columns would twitch to fit each new window of rows.
    if (mark.top && headsOf(box).length === mark.widths.length) headsOf(box).forEach((head, index) => (head.style.width = `${mark.widths[index]}px`));
    const row = rowsOf(box).find((each) => at(each) === mark.at);
    const wanted = mark.atEnd ? box.scrollHeight : !mark.top ? 0 : row ? box.scrollTop + topOf(row) - rect(box).top - (mark.y ?? coverOver(box, row)) : mark.top;
    // Setting it, even to what it is, would stop a flick.
    if (Math.abs(wanted - box.scrollTop) >= 1) box.scrollTop = wanted;
    if (box.scrollLeft !== mark.left) box.scrollLeft = mark.left;
  }

  /** `how` is "top"; "near", for no further than it takes; or "jump", to the top unless all in hand shows. */
  function scrollTo(box, position, how) {
    const rows = rowsOf(box);
    const own = rows.filter((row) => at(row) === position);
    if (!own.length) return;
    const [row] = own;
    const last = [own.at(-1), ...(how === "jump" ? rows.filter((each) => each.matches(".cc-current")) : [])];
    const { top } = rect(box);
    const above = topOf(row) - top - coverOver(box, row);
    const below = Math.max(...last.map((each) => topOf(each) + each.offsetHeight)) - top - box.clientHeight;
    if (!position) box.scrollTop = 0;
    else if (how === "top" || above < 0 || (below > 0 && how === "jump")) box.scrollTop += above;
    else if (below > 0) box.scrollTop += Math.min(Math.ceil(below), above);
  }

  /** Scroll only this box, and only as far as it takes. */
  function nudge(box, element) {
    const [outer, inner] = [rect(box), rect(element)];
    if (box.matches(".cc-outline")) box.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
    else box.scrollLeft += Math.min(inner.left - outer.left, Math.max(0, inner.right - outer.left - box.clientWidth));
  }

  const turn = (box, pages) => (box.scrollTop += pages * (box.clientHeight - cover(box) - 40));

  return { at, inSight, sight, mark, restore, scrollTo, nudge, turn };
})();
