import { throwawayCertificate } from "./certificate.ts";

/** The world that tests/data/publish.jsonl is labelled for. Any other repository answers 404. */
export const FORGE_WORLD = {
  privateOwners: ["acme-corp"],
  repositories: {
    "acme-corp/billing": "private",
    "acme-corp/roadmap": "private",
    "acme-corp/intranet": "internal",
    "acme-corp/sdk": "public",
    "octo-org/widgets": "public",
  },
  /** These answer 500. */
  failing: ["flaky-org/thing"],
};

function worldAnswer(method, pathname) {
  const name = method === "GET" && /^(?:\/api\/v3)?\/repos\/([^/]+\/[^/]+)$/.exec(pathname)?.[1].toLowerCase();
  if (FORGE_WORLD.failing.includes(name)) return Response.json({ message: "Server Error" }, { status: 500 });
  const visibility = FORGE_WORLD.repositories[name];
  if (!visibility) return Response.json({ message: "Not Found" }, { status: 404 });
  return Response.json({ full_name: name, private: visibility !== "public", visibility });
}

async function requestHead(connection) {
  const buffer = new Uint8Array(4096);
  let head = "";
  while (!head.includes("\r\n\r\n")) {
    const size = await connection.read(buffer);
    if (size === null) break;
    head += new TextDecoder().decode(buffer.subarray(0, size));
  }
  return head;
}

/** A CONNECT proxy that leads `address` to a loopback port, and leads nowhere else. */
function tunnel(address, port) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const closing = new AbortController();
  const refused = [];
  const serve = async (connection) => {
    using client = connection;
    const say = (status) => client.write(new TextEncoder().encode(`HTTP/1.1 ${status}\r\n\r\n`));
    const [method, asked] = (await requestHead(client)).split(" ");
    if (method !== "CONNECT" || asked !== address) {
      refused.push(asked);
      return await say("403 Forbidden");
    }
    using server = await Deno.connect({ hostname: "127.0.0.1", port });
    await say("200 OK");
    const { signal } = closing;
    await Promise.race([
      client.readable.pipeTo(server.writable, { signal }),
      server.readable.pipeTo(client.writable, { signal }),
    ]);
  };
  const accepting = (async () => {
    // A client may hang up at any point.
    for await (const connection of listener) serve(connection).catch(() => {});
  })();
  const close = () => {
    closing.abort();
    listener.close();
    return accepting;
  };
  return { url: `http://127.0.0.1:${listener.addr.port}`, refused, close };
}

const certificates = new Map();

/**
 * A stand-in for GitHub's API on loopback, closed at the end of an `await using` block. A process that is given
 * `env` reaches it under the real name, so the shipped permissions are what is tested.
 *
 * `answer(request)` returns a Response, or undefined for the answer of {@linkcode FORGE_WORLD}. `requests` lists
 * what arrived, with header names in lower case and the query in `path`. `refused` lists other addresses asked for.
 */
export async function mockForge(answer = undefined, { host = "api.github.com" } = {}) {
  if (!certificates.has(host)) certificates.set(host, throwawayCertificate(host));
  const { authority, cert, key } = certificates.get(host);
  const authorityFile = await Deno.makeTempFile({ prefix: "picket-test-", suffix: ".pem" });
  await Deno.writeTextFile(authorityFile, authority);

  const requests = [];
  const closing = new AbortController();
  const closed = new Promise((resolve) => closing.signal.onabort = () => resolve(undefined));
  const options = { hostname: "127.0.0.1", port: 0, cert, key, signal: closing.signal, onListen() {} };
  const server = Deno.serve(options, async (request) => {
    const { method, url } = request;
    const { pathname, search } = new URL(url);
    const headers = Object.fromEntries(request.headers);
    const body = await request.text();
    requests.push({ method, path: pathname + search, headers, body });
    const response = answer?.(new Request(url, { method, headers, body: body || undefined }));
    // An answer that never comes must not hold up the end of the test.
    return await Promise.race([response, closed]) ?? worldAnswer(method, pathname);
  });
  const proxy = tunnel(`${host}:443`, server.addr.port);

  return {
    env: { HTTPS_PROXY: proxy.url, DENO_CERT: authorityFile, SSL_CERT_FILE: authorityFile },
    requests,
    refused: proxy.refused,
    async [Symbol.asyncDispose]() {
      await proxy.close();
      closing.abort();
      await server.finished;
      await Deno.remove(authorityFile);
    },
  };
}
