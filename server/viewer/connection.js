// Sends commands of the gridwalk program to POST /command.

import { getElement } from "./dom.js";

/** @import { Argument, Replies, Reply } from "./types.d.ts" */

/** Longer than the server's own default deadline for a query. */
const TIMEOUT_S = 5;

/** The server rejected a command. */
export class CommandError extends Error {
  /** @param {{ status: string, error?: string }} reply */
  constructor({ status, error }) {
    super(error ?? status);
    this.status = status;
  }
}

/** No reply of the server's arrived. The message is a sentence for the user. */
export class ConnectionError extends Error {}

/**
 * As in a shell, but a backslash escapes nothing.
 * @param {string} token
 */
function quoteToken(token) {
  return /^[\w.=,+-]+$/.test(token) ? token : `'${token.replaceAll("'", `'"'"'`)}'`;
}

/** @param {Argument[]} args An object stands for its options, as name=value. */
export function formatCommand(...args) {
  return args
    .flatMap((arg) =>
      typeof arg === "object" ? Object.entries(arg).map((option) => option.join("=")) : `${arg}`)
    .map(quoteToken)
    .join(" ");
}

/**
 * @param {string} body
 * @param {RequestInit} options
 */
function postCommand(body, options) {
  const token = sessionStorage.getItem("token");
  const headers = new Headers();
  // A header is bytes, and the token's are UTF-8.
  const tokenBytes = String.fromCharCode(...new TextEncoder().encode(token ?? ""));
  if (token) headers.set("Authorization", `Bearer ${tokenBytes}`);
  return fetch("command", { method: "POST", body, headers, ...options });
}

/**
 * Sends a command that may outlive the page, and ignores its outcome.
 * @param {Argument[]} args
 */
export function sendWithoutReply(...args) {
  postCommand(formatCommand(...args), { keepalive: true }).catch(() => {});
}

/**
 * @param {string} body
 * @returns {Promise<{ response: Response, reply: { status: string } }>}
 */
async function fetchReply(body) {
  const signal = AbortSignal.timeout(TIMEOUT_S * 1000);
  /** @type {Response | undefined} */
  let response;
  try {
    response = await postCommand(body, { signal });
    const reply = await response.json();
    if (typeof reply?.status === "string") return { response, reply };
  } catch (cause) {
    if (signal.aborted) {
      throw new ConnectionError(`The server has not answered for ${TIMEOUT_S} seconds.`, { cause });
    }
    if (!(response && cause instanceof SyntaxError)) {
      throw new ConnectionError("The server cannot be reached.", { cause });
    }
  }
  const status = `${response.status} ${response.statusText}`.trim();
  throw new ConnectionError(`A proxy answered in place of the server, with HTTP ${status}.`);
}

/** @returns {Promise<void>} Once the user has entered a token. */
function promptForToken() {
  const dialog = getElement("login", HTMLDialogElement);
  const input = getElement("token", HTMLInputElement);
  if (!dialog.open) {
    getElement("token-rejected", HTMLElement).hidden = sessionStorage.getItem("token") === null;
    input.value = "";
    dialog.showModal();
  }
  return new Promise((resolve) => {
    const storeToken = () => resolve(sessionStorage.setItem("token", input.value.trim()));
    dialog.addEventListener("close", storeToken, { once: true });
  });
}

/**
 * Prompts for a token while the server requires one. Throws a CommandError or a ConnectionError.
 * @template {keyof Replies} Name
 * @param {Name} name
 * @param {Argument[]} args
 * @returns {Promise<Reply<Name>>}
 */
export async function runCommand(name, ...args) {
  const { response, reply } = await fetchReply(formatCommand(name, ...args));
  if (response.status === 401) {
    await promptForToken();
    return runCommand(name, ...args);
  }
  if (!response.ok) throw new CommandError(reply);
  return /** @type {Reply<Name>} */ (reply);
}
