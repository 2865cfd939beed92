// Serves a built site on loopback as a plain static host would, at / and at /a/b/: static-host.js FOLDER PORT
import { createServer } from "node:http";
import sirv from "sirv";

const [folder, port] = process.argv.slice(2);
const files = sirv(folder, { dev: true });
const host = (prefix) =>
  createServer((request, response) => {
    if (!request.url.startsWith(prefix)) return response.writeHead(404).end();
    request.url = request.url.slice(prefix.length - 1);
    files(request, response);
  });

// Two ports, so that an absolute path cannot work under /a/b/ by accident.
host("/").listen(Number(port) + 1, "127.0.0.1", () => host("/a/b/").listen(Number(port), "127.0.0.1"));
