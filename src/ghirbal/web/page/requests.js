// Calls to the server.

import { dialog, field } from "./dialogs.js";
import { el } from "./dom.js";
import { language, words } from "./language.js";

// Skips and the Z key belong to a tab. A duplicated tab inherits the storage, so only a reload keeps the name.
if (performance.getEntriesByType("navigation")[0]?.type !== "reload" || !sessionStorage.tab) {
  sessionStorage.tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
}

let askingForToken = null;

export async function send(path, { headers, ...options } = {}) {
  const identity = { "ghirbal-tab": sessionStorage.tab };
  // Not a cookie, which the browser would also hand to every other port on the host.
  if (sessionStorage.token) identity.authorization = `Bearer ${sessionStorage.token}`;
  const response = await fetch(`api/${path}`, { ...options, headers: { ...identity, ...headers } }).catch(
    () => {
      throw new Error(words.offline);
    },
  );
  if (response.status === 401) {
    await (askingForToken ??= askForToken().finally(() => (askingForToken = null)));
    return send(path, { headers, ...options });
  }
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  const message = refusal[language] ?? words[`refused_${response.status}`] ?? words.refused;
  throw Object.assign(new Error(message), { refusal });
}

export function withQuery(path, values) {
  return `${path}?${new URLSearchParams(Object.entries(values).filter(([, value]) => value != null))}`;
}

export async function get(path, values = {}) {
  return (await send(withQuery(path, values))).json();
}

export async function post(path, body = {}) {
  const headers = { "content-type": "application/json" };
  const response = await send(path, { method: "POST", headers, body: JSON.stringify(body) });
  return response.status === 204 ? null : response.json();
}

function askForToken() {
  const input = el("input", { type: "password", required: true, pattern: "[!-~]+", dir: "ltr" });
  const submit = () => (sessionStorage.token = input.value);
  return dialog(words.token_needed, field(words.token, input), { action: words.save, submit });
}
