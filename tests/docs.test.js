// Refuses merge conflict markers in the tracked text files, and broken relative links in the Markdown ones.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const read = (file) => readFileSync(resolve(ROOT, file), "utf8");

// With -I, git leaves out binary files.
const textFiles = execFileSync("git", ["grep", "-Ilz", ""], { cwd: ROOT, encoding: "utf8" }).split("\0").slice(0, -1);

const withoutCodeBlocks = (markdown) => markdown.replace(/^ *```[^]*?^ *```/gm, "");

/** The anchors that GitHub gives a page's headings. A repeated heading gets a number. */
function anchors(markdown) {
  const found = new Set();
  for (const [, heading] of withoutCodeBlocks(markdown).matchAll(/^#+ +(.*)/gm)) {
    const words = heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "");
    const slug = words.replaceAll(" ", "-");
    let anchor = slug;
    for (let repeat = 1; found.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
    found.add(anchor);
  }
  return found;
}

/** The targets of `[text](target)` and `[name]: target`, apart from those with a scheme such as `https:`. */
function relativeLinks(markdown) {
  const prose = withoutCodeBlocks(markdown).replace(/(`+).*?\1/g, "");
  const links = [...prose.matchAll(/(?:\]\(|^\[[^\]]+\]: +)([^\s)]+)/gm)].map(([, target]) => target);
  return links.filter((link) => !/^[a-z]+:/.test(link));
}

function isBroken(file, link) {
  const [path, anchor] = link.split("#").map(decodeURIComponent);
  const target = path ? resolve(ROOT, dirname(file), path) : resolve(ROOT, file);
  if (!existsSync(target)) return true;
  return Boolean(anchor) && target.endsWith(".md") && !anchors(read(target)).has(anchor);
}

test("no file has a merge conflict marker", () => {
  // A line of equals signs is not looked for, since it may underline a heading.
  const marked = textFiles.filter((file) => /^(<{7}|\|{7}|>{7})( |$)/m.test(read(file)));
  assert.deepEqual(marked, []);
});

test("every relative link in Markdown leads to a file, and to a heading if it names one", () => {
  const broken = [];
  for (const file of textFiles.filter((file) => file.endsWith(".md"))) {
    for (const link of relativeLinks(read(file))) {
      if (isBroken(file, link)) broken.push(`${file}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
});
