// OpenUI's React renderer, used as its README shows.
import { Renderer } from "@openuidev/react-lang";
import { openuiLibrary } from "@openuidev/react-ui/genui-lib";
import "@openuidev/react-ui/styles/index.css";
import { createRoot } from "react-dom/client";

const root = createRoot(document.querySelector("main"));

/** Draws `text` as it would arrive at `speed` characters a second, looking every `period` milliseconds. */
window.stream = (text, speed, period) =>
  new Promise((done) => {
    const start = performance.now();
    const timer = setInterval(() => {
      const length = Math.floor(((performance.now() - start) / 1000) * speed);
      const isStreaming = length < text.length;
      root.render(<Renderer response={text.slice(0, length)} library={openuiLibrary} isStreaming={isStreaming} />);
      if (isStreaming) return;
      clearInterval(timer);
      done();
    }, period);
  });
