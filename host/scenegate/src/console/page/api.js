// The console's credential is in session storage. A cookie would also go to every other port of this machine.

const LINK_PREFIX = "#ticket=";
/** Searching a long log or compiling a plugin takes a while. A gateway that has hung is noticed sooner, in live.js. */
const ANSWER_LIMIT_MS = 120_000;

/** The gateway answered, and said no. */
export class Refusal extends Error {}

/** Trades the link's ticket, if the address holds one, for the credential. Fails unless this tab then has one. */
export async function signIn() {
  if (location.hash.startsWith(LINK_PREFIX)) {
    const ticket = location.hash.slice(LINK_PREFIX.length);
    history.replaceState(null, "", "/");
    try {
      sessionStorage.setItem("credential", (await ask("session", { ticket })).credential);
    } catch (error) {
      // The tab that used a link may open it again.
      if (!sessionStorage.getItem("credential")) throw error;
    }
  }
  await ask("session/check");
}

/**
 * @param {string} route
 * @param {object | undefined} body Makes it a POST.
 * @param {AbortSignal} signal
 */
async function send(route, body, signal) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("credential")}` };
  const response = await fetch(`/api/${route}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

/**
 * @param {string} route
 * @param {object} [body] Makes it a POST.
 */
export async function ask(route, body) {
  try {
    return await (await send(route, body, AbortSignal.timeout(ANSWER_LIMIT_MS))).json();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Error(`The gateway did not answer${body ? ", and may or may not have done that" : ""}.`, { cause: error });
  }
}

/**
 * Each line of JSON that the route sends.
 * @param {string} route
 * @param {AbortSignal} signal
 */
export async function* follow(route, signal) {
  const reader = (await send(route, undefined, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}
