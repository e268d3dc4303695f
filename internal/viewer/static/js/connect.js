// The Connect protocol in JSON: one attempt at a call or a stream.

import { Refusal, sleep } from "./tasks.js";

/** A stream's messages each follow a byte of flags and four of length. */
const PREFIX = 5;
const END_OF_STREAM = 2;
/** The longest that decoding may keep the page from drawing, in milliseconds. */
const SLICE = 6;
/** The advice with which a refusal sends a program or a command line to DigMap. */
const MAP_HINT = /; to join a map .*DigMap$/;

/**
 * For these reasons the server's words are meant for the author of a program.
 * @type {Record<string, string | undefined>}
 */
const PLAIN_WORDS = {
  ERROR_REASON_UNAUTHENTICATED: "This server needs a token.",
  ERROR_REASON_REQUEST_TOO_LARGE: "This is more text than the server takes at once.",
  ERROR_REASON_REPLY_TOO_LARGE: "This is too large for the server to send back. The puzzle command has no such limit.",
};

/** The codes that find fault with a request or its caller. Any other failure may pass. */
const LASTING =
  /^(invalid_argument|out_of_range|failed_precondition|resource_exhausted|not_found|unimplemented|permission_denied|unauthenticated)$/;

/** A failed call. Its message leaves out the field of the request, which means nothing to a user. */
export class ApiError extends Refusal {
  /** @param {Api.Failure} failure */
  constructor({ code, message, details = [] }) {
    /** @type {Api.Detail} */
    const detail = Object.assign({}, ...details.map((each) => each.debug));
    const [violation] = detail.fieldViolations ?? [];
    const [fault, hint] = (PLAIN_WORDS[detail.reason ?? ""] ?? violation?.description ?? message ?? code).split(
      MAP_HINT,
    );
    const { line = 0, column = 0 } = detail.metadata ?? {};
    super(line ? `line ${line}, column ${column}: ${fault}` : fault);
    this.code = code;
    this.field = violation?.field ?? "";
    /** The place of a fault in a text, counted from 1, or 0 if it has none. */
    this.line = Number(line);
    this.column = Number(column);
    /** The message without that place. */
    this.fault = fault;
    /** Whether the server thinks that a refused contest text may be a map. */
    this.mayBeMap = hint !== undefined;
    /** How long the server asks to be left alone, in milliseconds, or 0. */
    this.retryDelay = milliseconds(detail.retryDelay ?? "0s");
    this.mayPass = this.retryDelay > 0 || !LASTING.test(code);
  }
}

/**
 * Returns a handler of failures that names a faulty field as the page does.
 * @param {Record<string, string | undefined>} labels by the field's name in the request
 * @returns {(error: unknown) => never}
 */
export function naming(labels) {
  return (error) => {
    const label = error instanceof ApiError && labels[error.field];
    throw label ? new Refusal(`${label}: ${error.fault}`) : error;
  };
}

/**
 * Whether a call failed for want of a token.
 * @param {unknown} error
 */
export function needsToken(error) {
  return error instanceof ApiError && error.code === "unauthenticated";
}

/** @param {string} duration in protobuf JSON, such as "0.2s" */
export function milliseconds(duration) {
  return Number.parseFloat(duration) * 1000;
}

/** @returns {never} */
function lost() {
  throw new ApiError({ code: "unavailable", message: "The server cannot be reached" });
}

/** @typedef {{method: string, request: object, token: string, signal: AbortSignal}} Attempt */

/**
 * @param {Attempt} attempt
 * @param {string} contentType
 * @param {BodyInit} body
 */
async function post({ method, token, signal }, contentType, body) {
  const headers = { "Content-Type": contentType, ...(token && { Authorization: `Bearer ${token}` }) };
  // The URL is relative, so that the viewer works under a proxy's path prefix.
  const response = await fetch(`puzzled.v1.${method}`, { method: "POST", headers, body, signal }).catch(lost);
  if (response.ok && response.headers.get("Content-Type")?.startsWith(contentType)) return response;
  const failure = await response.json().catch(() => null);
  if (failure?.details?.[0]?.debug?.domain === "puzzled") throw new ApiError(failure);
  // The answer is a proxy's, even if it has a code, and says nothing of the request.
  if (response.status === 413) throw new Refusal(PLAIN_WORDS.ERROR_REASON_REQUEST_TOO_LARGE);
  const message = [200, 401, 403].includes(response.status)
    ? "Another page answered in the server's place. If that is to sign in, reload; your work is kept"
    : `The server answered HTTP ${response.status}`;
  throw new ApiError({ code: "unavailable", message });
}

/** @param {Attempt} attempt */
export async function unary(attempt) {
  const response = await post(attempt, "application/json", JSON.stringify(attempt.request));
  return response.json().catch(lost);
}

/**
 * @param {Attempt} attempt
 * @param {(message: any) => void} receive
 */
export async function serverStream(attempt, receive) {
  const json = new TextEncoder().encode(JSON.stringify(attempt.request));
  const body = joined(new Uint8Array(PREFIX), json);
  new DataView(body.buffer).setUint32(1, json.length);
  const response = await post(attempt, "application/connect+json", body);
  const reader = (response.body ?? lost()).getReader();
  const decoder = new TextDecoder();
  let pending = new Uint8Array(0);
  let rested = performance.now();
  /** @type {{error?: Api.Failure} | undefined} */
  let end;
  // Reading on to the end of the body lets the connection be used again.
  for (let chunk = await reader.read().catch(lost); !chunk.done; chunk = await reader.read().catch(lost)) {
    pending = joined(pending, chunk.value);
    while (pending.length >= PREFIX) {
      const size = PREFIX + new DataView(pending.buffer, pending.byteOffset).getUint32(1);
      if (pending.length < size) break;
      attempt.signal.throwIfAborted();
      const message = JSON.parse(decoder.decode(pending.subarray(PREFIX, size)));
      if (pending[0] & END_OF_STREAM) end = message;
      else receive(message);
      pending = pending.subarray(size);
      if (performance.now() - rested > SLICE && pending.length > 0 && !document.hidden) {
        await sleep(0, attempt.signal);
        rested = performance.now();
      }
    }
  }
  if (!end) lost();
  if (end.error) throw new ApiError(end.error);
}

/**
 * @param {Uint8Array} head
 * @param {Uint8Array} tail
 */
function joined(head, tail) {
  const whole = new Uint8Array(head.length + tail.length);
  whole.set(head);
  whole.set(tail, head.length);
  return whole;
}
