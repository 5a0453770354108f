// Requests to the broker that served the page. Paths are relative, so a proxy may serve it all under a prefix.

const TOKEN = 'ordo-token';

/** A broker answers within 10 s, and a long poll adds its wait. */
const TIMEOUT_MILLIS = 30_000;

/** The broker's refusal, or the lack of any answer. */
export class Problem extends Error {
  constructor({detail, code, retriable, outcome}) {
    super(detail.replace(/^./, first => first.toUpperCase()));
    Object.assign(this, {code, retriable, outcome});
  }
}

/** The token lasts as long as the browser's tab, and is sent in a header only: no other site can make use of it. */
export const session = {
  /** Called when the cluster wants a token, with the reason if there was one and it will not do. */
  onRefused: () => {},

  hasToken: () => sessionStorage.getItem(TOKEN) !== null,

  async signIn(token, signal) {
    await send('GET', 'v1/whoami', token, {signal});
    sessionStorage.setItem(TOKEN, token);
  },

  signOut: () => sessionStorage.removeItem(TOKEN),
};

export async function request(method, path, options) {
  const token = sessionStorage.getItem(TOKEN);
  try {
    return await send(method, path, token, options);
  } catch (failure) {
    if (failure.code === 'unauthenticated') {
      session.signOut();
      session.onRefused(token && failure);
    }
    throw failure;
  }
}

export const get = (path, signal, query) => request('GET', path, {signal, query});

export const topicPath = name => `v1/topics/${encodeURIComponent(name)}`;

export async function allTopics(signal) {
  const topics = [];
  let page = {};
  do {
    page = await get('v1/topics', signal, {limit: 1000, ...(page.cursor && {cursor: page.cursor})});
    topics.push(...page.topics);
  } while (page.cursor);
  return topics;
}

async function send(method, path, token, {signal, query, headers, body}) {
  let response, answer;
  try {
    response = await fetch(query ? `${path}?${new URLSearchParams(query)}` : path, {
      method,
      headers: {
        ...headers,
        ...(body && {'Content-Type': 'application/json'}),
        ...(token && {Authorization: `Bearer ${token}`}),
      },
      body: JSON.stringify(body),
      cache: 'no-store',
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MILLIS)]),
    });
    answer = await response.json();
  } catch {
    signal.throwIfAborted();
  }
  if (answer && response.ok) {
    return answer;
  }
  throw new Problem(answer?.detail ? answer : {
    detail: `the broker at ${location.host} does not answer; any other broker has this console too`,
    retriable: true,
    outcome: method === 'GET' ? undefined : 'unknown',
  });
}
