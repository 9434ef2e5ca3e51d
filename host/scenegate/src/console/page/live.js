// What the gateway sends, shared among the tabs. A browser opens only six connections to one address, so with a stream
// for each tab, the sixth would leave none for an answer. The tab that holds a lock reads the stream for them all.

import { follow } from "./api.js";

/** The gateway sends a line at least every 3 seconds. */
const SILENCE_MS = 8000;
const RETRY_MS = 1000;

/**
 * @typedef {"live" | "silent" | "cut" | "stopped"} Connection
 * @typedef {{connection: Connection, parts?: Record<string, any>}} News
 */

/**
 * Calls `hear` for each line of the gateway's, and when the connection changes.
 * @param {(news: News) => void} hear
 */
export function listen(hear) {
  const tabs = new BroadcastChannel("live");
  /** @type {Required<News>} All that has been heard, for a tab that opens later. */
  const known = { connection: "silent", parts: {} };
  let isReader = false;
  let watchdog = 0;
  let attempt = new AbortController();

  function expectMore() {
    window.clearTimeout(watchdog);
    watchdog = window.setTimeout(() => {
      take({ connection: "silent" });
      attempt.abort();
    }, SILENCE_MS);
  }

  /** @param {News} news */
  function take(news) {
    // The next tab may get the lock before the word that the gateway has stopped, and then fails to reach it.
    if (known.connection === "stopped" && news.connection !== "live") return;
    known.connection = news.connection;
    Object.assign(known.parts, news.parts);
    expectMore();
    hear(news);
  }

  /** @param {News} news */
  function share(news) {
    tabs.postMessage(news);
    take(news);
  }

  async function read() {
    isReader = true;
    while (known.connection !== "stopped") {
      attempt = new AbortController();
      try {
        for await (const { stopped, ...parts } of follow("live", attempt.signal)) {
          share({ connection: stopped ? "stopped" : "live", parts });
          if (stopped) return;
        }
      } catch (error) {
        // The browser's own errors only say that the stream has ended, which the next line reports.
        if (!(error instanceof TypeError || error instanceof DOMException)) reportError(error);
      }
      share({ connection: attempt.signal.aborted ? "silent" : "cut" });
      await new Promise((resolve) => window.setTimeout(resolve, RETRY_MS));
    }
  }

  tabs.onmessage = ({ data }) => {
    if (data !== "joined") take(data);
    else if (isReader && known.parts.standing && known.connection !== "stopped") tabs.postMessage(known);
  };
  tabs.postMessage("joined");
  expectMore();
  navigator.locks.request("live", read);
}
