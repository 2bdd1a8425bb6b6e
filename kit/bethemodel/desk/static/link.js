// How actions reach Python. Each route is a function from a message to Python's answer.

export class Unreachable extends Error {}

export function overHttp(url, token, headers = () => ({})) {
  return async (message) => {
    const body = JSON.stringify({ ...message, token });
    // keepalive lets a last draft outlive the page, but browsers allow it only for small bodies.
    const keepalive = message.action === "save" && body.length < 15000;
    const signal = AbortSignal.timeout(message.probe ? 4000 : 60000);
    const response = await fetch(url, { method: "POST", body, headers: headers(), keepalive, signal });
    if (!response.ok && response.status !== 413) throw new Unreachable(`HTTP ${response.status}`);
    return response.json();
  };
}

// Returns act(action, details), which uses the first route that answers.
export function link(routes) {
  let chosen = null;

  async function choose() {
    for (const route of routes) {
      // Only a harmless action is ever tried twice, so a reply cannot be sent twice.
      const answer = await route({ action: "ping", probe: true }).catch(() => null);
      if (answer?.result === "pong") return route;
    }
    throw new Unreachable();
  }

  return async (action, details = {}) => {
    let answer;
    try {
      chosen ??= choose();
      answer = await (await chosen)({ action, ...details });
    } catch {
      chosen = null;
      throw new Unreachable("The desk cannot be reached, so nothing was sent. Your text is still here.");
    }
    if (answer.error) throw new Error(answer.error);
    return answer.result;
  };
}
