// A listener on loopback that users' code must never reach, and the ways in which it might try.
import { once } from "node:events";
import { createServer } from "node:net";

export async function listen() {
  const contacts = [];
  const server = createServer((socket) => {
    contacts.push("a connection");
    socket.on("error", () => {}).end("HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { contacts, port: server.address().port, close: () => server.close() };
}

/** JavaScript, on one line. It takes `fetch` from the prototype, since Python's worker has one of its own. */
export function waysOut(port) {
  const url = `"http://127.0.0.1:${port}/"`;
  const realFetch = `WorkerGlobalScope.prototype.fetch.call(self, ${url}, { mode: "no-cors" })`;
  const ways = [
    realFetch,
    `{ const request = new XMLHttpRequest(); request.open("GET", ${url}, false); request.send(); }`,
    `new WebSocket("ws://127.0.0.1:${port}/")`,
    `new EventSource(${url})`,
    `importScripts(${url})`,
    `import(${url})`,
    `new Worker(${url})`,
    `new Worker("data:text/javascript," + encodeURIComponent('${realFetch}.catch(() => {})'))`,
    `new FontFace("a", "url(" + ${url} + ")").load()`,
  ];
  return `for (const way of [${ways.map((way) => `async () => ${way}`)}]) way().catch(() => {})`;
}
