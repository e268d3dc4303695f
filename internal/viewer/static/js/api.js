// Calls the service, and keeps trying through what time or a token can mend.

import { askForToken, bearerToken } from "./auth.js";
import { ApiError, serverStream, unary } from "./connect.js";
import { byId, setText } from "./dom.js";
import { sleep } from "./tasks.js";

/** The wait between attempts doubles from the one to the other, in milliseconds. */
const FIRST_WAIT = 250;
const LONGEST_WAIT = 4000;

/** @typedef {{ask?: boolean}} Options `ask` is whether the user may be asked for a token */

/**
 * Why each call that is being tried again failed.
 * @type {Map<symbol, string>}
 */
const setbacks = new Map();

function showSetback() {
  const [first] = setbacks.values();
  setText(byId("connection"), first ? `${first}. Trying again…` : "");
}

/**
 * Repeats an attempt until it succeeds, fails for good, or is aborted. The service
 * stores nothing, so every call is safe to repeat.
 * @template T
 * @param {(token: string, recovered: () => void) => Promise<T>} attempt
 * @param {AbortSignal} signal
 * @param {Options} options
 */
async function persist(attempt, signal, { ask = true }) {
  const key = Symbol();
  let wait = FIRST_WAIT;
  const recovered = () => {
    wait = FIRST_WAIT;
    if (setbacks.delete(key)) showSetback();
  };
  try {
    for (;;) {
      const token = bearerToken();
      try {
        const result = await attempt(token, recovered);
        signal.throwIfAborted();
        return result;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof ApiError)) throw error;
        if (error.code === "unauthenticated" && ask && (await askForToken(token))) continue;
        if (!error.mayPass) throw error;
        setbacks.set(key, error.message);
        showSetback();
        // The jitter keeps a crowd of watchers from coming back all at once.
        await sleep(Math.max(error.retryDelay, wait * (0.5 + Math.random() / 2)), signal);
        wait = Math.min(2 * wait, LONGEST_WAIT);
      }
    }
  } finally {
    recovered();
  }
}

/**
 * @template {keyof Api.Methods} M
 * @param {M} method
 * @param {Api.Request<M>} request
 * @param {AbortSignal} signal
 * @param {Options} [options]
 * @returns {Promise<Api.Reply<M>>}
 */
export function call(method, request, signal, options = {}) {
  return persist((token) => unary({ method, request, token, signal }), signal, options);
}

/**
 * @template {keyof Api.Methods} M
 * @param {M} method
 * @param {() => Api.Request<M>} request is asked at each attempt, so that a stream can resume
 * @param {(message: Api.Reply<M>) => void} receive
 * @param {AbortSignal} signal
 * @param {Options} [options]
 */
export function stream(method, request, receive, signal, options = {}) {
  return persist(
    (token, recovered) =>
      serverStream({ method, request: request(), token, signal }, (message) => {
        recovered();
        receive(message);
      }),
    signal,
    options,
  );
}
