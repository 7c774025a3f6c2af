// Bundles src/ and its libraries, with their licences, into the one file that the Python package ships.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const FOLDER = "../vault_graph/templates/view";

function bundle(entry) {
  const options = { bundle: true, minify: true, write: false, metafile: true, legalComments: "none", target: "es2022" };
  const { outputFiles, metafile } = buildSync({ entryPoints: [entry], ...options });
  return { text: outputFiles[0].text.trim(), inputs: Object.keys(metafile.inputs) };
}

function licence(name) {
  const folder = `node_modules/${name}`;
  const file = readdirSync(folder).find((each) => /^licen[sc]e/i.test(each));
  const { version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}`;
}

const script = bundle("src/main.js");
const libraries = new Set(script.inputs.flatMap((path) => path.match(/(?<=node_modules\/)[^/]+/) ?? []));
const parts = {
  LICENCES: [...libraries].sort().map(licence).join("\n\n\n"),
  HASH: createHash("sha256").update(script.text).digest("base64"),
  STYLE: bundle("src/style.css").text,
  SCRIPT: script.text,
};
const page = readFileSync("src/page.html", "utf8");
mkdirSync(FOLDER, { recursive: true });
writeFileSync(
  `${FOLDER}/page.html`,
  page.replace(/\/\*(LICENCES|HASH|STYLE|SCRIPT)\*\//g, (_, name) => parts[name]),
);
