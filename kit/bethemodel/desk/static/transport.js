// How actions reach Python. A transport is a function that sends one message and returns Python's answer.

export const PING_TIMEOUT_MS = 4000;
const ACTION_TIMEOUT_MS = 60000;
const MAX_KEEPALIVE_CHARACTERS = 15000;
const HTTP_TOO_LARGE = 413; // it comes with an error that the learner should read

/** Make a transport that posts each message, with the token, to an address. */
export function httpTransport(url, token, getHeaders = () => ({})) {
  return async (message) => {
    const body = JSON.stringify({ ...message, token });
    // keepalive lets a last draft outlive the page, but browsers allow it only for small bodies.
    const keepalive = message.action === "save" && body.length < MAX_KEEPALIVE_CHARACTERS;
    const signal = AbortSignal.timeout(message.action === "ping" ? PING_TIMEOUT_MS : ACTION_TIMEOUT_MS);
    const response = await fetch(url, { method: "POST", body, headers: getHeaders(), keepalive, signal });
    if (!response.ok && response.status !== HTTP_TOO_LARGE) throw new Error(`HTTP ${response.status}`);
    return response.json();
  };
}

/** Find the first transport that works. Only a ping is ever tried twice, so a reply cannot be sent twice. */
async function firstWorking(transports) {
  for (const transport of transports) {
    const answer = await transport({ action: "ping" }).catch(() => null);
    if (answer?.result === "pong") return transport;
  }
  throw new Error("no transport");
}

/** Make act(action, details), which returns an action's result, or throws an Error to show to the learner. */
export function connect(transports, texts) {
  let chosen = null;
  return async (action, details = {}) => {
    let answer;
    try {
      chosen ??= firstWorking(transports);
      const transport = await chosen;
      answer = await transport({ action, ...details });
    } catch {
      chosen = null; // the next action tries them all again
      throw new Error(texts.notSent);
    }
    if (answer.error) throw new Error(answer.error);
    return answer.result;
  };
}
