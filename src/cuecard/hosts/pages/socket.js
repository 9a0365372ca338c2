// Joins a page of cards to its server, and says so whenever the link is slow, stalled or lost.
// The page pings while it is in view. Each answer has the server's time, by which the page dates what it sends,
// so the server can tell a press that was held up on the way.
{
  const main = document.getElementById("cc-cards");
  const notice = document.querySelector("#cc-link > span");
  const address = new URL(`socket?tab=${crypto.getRandomValues(new Uint32Array(2)).join("-")}`, location.href.replace(/^http/, "ws"));
  const siblings = new BroadcastChannel(location.pathname);
  const LONGEST_MESSAGE = 1_000_000;
  const [PING_MS, STALLED_MS, DEAD_MS, GONE_MS] = [800, 1000, 8000, 15_000];
  const KEPT = "What you type is kept, and nothing is sent.";
  let socket, beat, lostAt, waiting;
  let pings = [];
  let failures = 0;
  let joined = false;
  let finished = false;
  let refusal = "";

  // What is not sent now, the cards send again when they are drawn for the next connection.
  function send(message) {
    if (!joined || finished) return;
    const text = JSON.stringify({ ...message, beat: beat && beat.server + (Date.now() - beat.page) / 1000 });
    // The server would close the socket, and each new one would be sent the same text.
    const fits = text.length <= LONGEST_MESSAGE;
    if (fits) socket.send(text);
    if (message.type !== "change") return fits;
    refusal = fits ? "" : "That text is too long for a card.";
    say();
    return fits;
  }

  const sayVisible = () => send({ type: "visible", value: !document.hidden });
  const view = mountCards(main, send, { ownsPage: true });

  function say() {
    if (finished) return;
    const gone = lostAt && Date.now() - lostAt > GONE_MS;
    const stalled = Date.now() - pings[0] > STALLED_MS;
    const words = gone
      ? "Nothing answers at this address. The card may have been answered or closed elsewhere."
      : lostAt ? `Disconnected. Trying again… ${KEPT}` : stalled ? `The connection has stalled. ${KEPT}` : refusal;
    if (notice.textContent !== words) notice.textContent = words;
    if (Boolean(gone) !== view.locked) view.lock(Boolean(gone));
  }

  function finish(words) {
    finished = true;
    notice.textContent = words;
    view.lock(true);
    clearInterval(pinging);
  }

  function ping() {
    if (joined && !document.hidden) {
      pings.push(Date.now());
      socket.send('{"type":"ping"}');
      if (pings.length === 1) waiting = setTimeout(say, STALLED_MS + 20);
    }
    if (Date.now() - pings[0] > DEAD_MS) drop();
    say();
  }

  function take(message) {
    const isFirst = !joined;
    [joined, failures, lostAt] = [true, 0, null];
    if (message.beat) beat = { server: message.beat, page: Date.now() };
    pings = isFirst ? [] : pings.slice(message.pongs ?? 0);
    if (message.pongs && !pings.length) clearTimeout(waiting);
    if (message.keys) view.keep(message.keys);
    try {
      message.frames.forEach(view.receive);
    } catch (error) {
      // Something else has changed the page. A new connection draws it afresh.
      drop();
      throw error;
    }
    if (isFirst) sayVisible();
    if (message.reveal) main.lastElementChild.scrollIntoView({ block: "nearest" });
    if (message.finished) {
      finish(message.finished);
      siblings.postMessage(message.elsewhere ?? message.finished);
    }
    say();
  }

  function drop() {
    socket.onmessage = socket.onclose = () => {};
    socket.close();
    [joined, pings] = [false, []];
    if (finished) return;
    lostAt ??= Date.now();
    say();
    setTimeout(connect, Math.min(250 * 2 ** failures++, 2000));
  }

  function connect() {
    // Its first message stands for the answer to a ping.
    pings = [Date.now()];
    socket = new WebSocket(address);
    socket.onmessage = ({ data }) => take(JSON.parse(data));
    socket.onclose = drop;
  }

  // A tab that is cut off may never hear from the server again.
  siblings.onmessage = ({ data }) => {
    if (!finished && (!joined || notice.textContent)) finish(data);
  };
  document.addEventListener("visibilitychange", sayVisible);
  const pinging = setInterval(ping, PING_MS);
  connect();
}
