// Joins a page of cards to its server, and says so whenever it is not joined.
{
  const main = document.getElementById("cc-cards");
  const notice = document.querySelector("#cc-link > span");
  const address = new URL("socket", location.href.replace(/^http/, "ws"));
  const LONGEST_MESSAGE = 1_000_000;
  let socket;
  let failures = 0;

  function send(message) {
    if (socket.readyState !== WebSocket.OPEN) return;
    const text = JSON.stringify(message);
    // The server would close the socket, and each new one would be sent the same text.
    if (text.length > LONGEST_MESSAGE) notice.textContent = "That text is too long for a card.";
    else socket.send(text);
    if (message.type === "change" && text.length <= LONGEST_MESSAGE) notice.textContent = "";
  }

  const sayVisible = () => send({ type: "visible", value: !document.hidden });
  const view = mountCards(main, send);

  function connect() {
    let finished = false;
    socket = new WebSocket(address);
    socket.onopen = () => {
      failures = 0;
      notice.textContent = "";
      sayVisible();
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.keys) view.keep(message.keys);
      try {
        message.frames.forEach(view.receive);
      } catch (error) {
        // Something else has changed the page. A new connection draws it afresh.
        socket.close();
        throw error;
      }
      if (message.reveal) main.lastElementChild.scrollIntoView({ block: "nearest" });
      if (message.finished) {
        finished = true;
        notice.textContent = message.finished;
        for (const body of main.querySelectorAll("fieldset")) body.disabled = true;
      }
    };
    socket.onclose = () => {
      if (finished) return;
      notice.textContent = "Disconnected. Trying again…";
      setTimeout(connect, Math.min(250 * 2 ** failures++, 4000));
    };
  }

  document.addEventListener("visibilitychange", sayVisible);
  connect();
}
