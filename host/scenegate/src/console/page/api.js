// The console's credential is in session storage. A cookie would also go to every other port of this machine.

const LINK_PREFIX = "#ticket=";

/** Trades the link's ticket, if the address holds one, for the credential. */
export async function signIn() {
  if (!location.hash.startsWith(LINK_PREFIX)) return;
  const ticket = location.hash.slice(LINK_PREFIX.length);
  history.replaceState(null, "", "/");
  sessionStorage.setItem("credential", (await ask("session", { ticket })).credential);
}

/**
 * @param {string} route
 * @param {object} [body] Makes it a POST.
 */
async function send(route, body) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("credential")}` };
  const response = await fetch(`/api/${route}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * @param {string} route
 * @param {object} [body] Makes it a POST.
 */
export async function ask(route, body) {
  return (await send(route, body)).json();
}

/**
 * Each line of JSON that the route sends, until the gateway stops.
 * @param {string} route
 */
export async function* follow(route) {
  const reader = (await send(route)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}
