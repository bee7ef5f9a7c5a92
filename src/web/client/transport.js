// Requests to one server, and the true name of each way in which they fail.
/* exported RequestError, Transport */

const REQUEST_TIMEOUT_MS = 30_000;

class RequestError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if no reply came
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  /**
   * @param {unknown} error
   * @param {number} status
   */
  static has(error, status) {
    return error instanceof RequestError && error.status === status;
  }
}

class Transport {
  /** Of the bodies that it has received, as they crossed the network. */
  bytes = 0;
  #hasReplied = false;

  /**
   * @param {string} url
   * @param {RequestInit} [init]
   */
  async json(url, init = {}) {
    const { body } = await this.request(url, init, new AbortController());
    return JSON.parse(await body.text());
  }

  /**
   * Throws a RequestError unless the reply is a success.
   * @param {string} url
   * @param {RequestInit} init
   * @param {AbortController} controller
   */
  async request(url, init, controller) {
    let timer = setTimeout(() => controller.abort(), REQUEST_TIMEOUT_MS);
    let reply, body;
    try {
      reply = await fetch(url, { ...init, signal: controller.signal });
      clearTimeout(timer); // on a slow link, a large image rightly takes longer than its headers
      timer = setTimeout(() => controller.abort(), 4 * REQUEST_TIMEOUT_MS);
      body = await reply.blob();
    } catch {
      throw new RequestError(await this.#explainSilence(url, controller.signal), 0);
    } finally {
      clearTimeout(timer);
    }
    this.#hasReplied = true;
    this.bytes += Number(reply.headers.get('Content-Length') ?? body.size);
    if (reply.ok) return { headers: reply.headers, body };

    const explained = body.type.startsWith('application/problem+json');
    const detail = explained && JSON.parse(await body.text()).detail;
    // With no reason given, these come from a gateway that answers in the server's place.
    const guess = [502, 503, 504].includes(reply.status) ? '; it is busy or away' : '';
    const message = detail || `the server replied with ${reply.status}${guess}`;
    throw new RequestError(message, reply.status);
  }

  /**
   * A browser fails a request alike when the server is down and when it does not allow this origin.
   * A request whose reply stays unread needs no permission, and tells the two apart.
   * @param {string} url
   * @param {AbortSignal} signal
   */
  async #explainSilence(url, signal) {
    const page = globalThis.location;
    const { origin } = new URL(url, page?.href);
    if (signal.aborted) return `no reply from ${origin} in time`;
    const mayBeRefused = page && page.origin !== origin && !this.#hasReplied;
    const probe = /** @type {const} */ ({ method: 'HEAD', mode: 'no-cors', signal });
    if (mayBeRefused && (await fetch(url, probe).catch(() => null))) {
      return `${origin} replies, but not to this page: its --allow-origin lacks ${page.origin}`;
    }
    return `no reply from ${origin}: it is down, or out of reach`;
  }
}
