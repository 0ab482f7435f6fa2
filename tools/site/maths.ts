// Replace a file's list of formulae with an object that holds the HTML for each.
const [katexAddress, path] = Deno.args;
const { default: katex } = await import(katexAddress);

const formulae: string[] = JSON.parse(await Deno.readTextFile(path));
const pairs = formulae.map((tex) => [tex, katex.renderToString(tex)]);
await Deno.writeTextFile(path, JSON.stringify(Object.fromEntries(pairs)));
