// Makes the client's TypeScript declarations from its JSDoc: `node tests/lint/declarations.js`.
// The result is kept in the tree, so that building isobake needs no Node.js.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const ROOT = new URL('../../', import.meta.url);
export const DECLARATIONS = new URL('src/web/client.d.ts', ROOT);

const HEAD = '// Types of client.js and client.mjs, generated from their JSDoc. Do not edit.\n';
const TAIL = `export { TileMapRenderer, TileMapRenderer as default };
declare global {
  var TileMapRenderer: Client;
}
`;

const OPTIONS = {
  allowJs: true,
  strict: true,
  declaration: true,
  emitDeclarationOnly: true,
  noCheck: true,
  target: ts.ScriptTarget.ES2022,
  types: [],
};

/** The client's files as one module. */
function compile() {
  const read = (file) => fs.readFileSync(new URL(file, ROOT), 'utf8');
  const files = read('src/web/client.mk').match(/src\/web\/client\/\S+\.js/g);
  const source = `${files.map(read).join('\n')}\nexport { TileMapRenderer };`;
  const host = ts.createCompilerHost(OPTIONS);
  const readLibrary = host.readFile;
  host.readFile = (name) => (name === 'client.js' ? source : readLibrary(name));
  return ts.createProgram(['client.js'], OPTIONS, host);
}

function parse(text) {
  return ts.createSourceFile('client.d.ts', text, OPTIONS.target, true).statements;
}

function nameOf(statement) {
  return (statement.declarationList?.declarations[0] ?? statement).name?.text;
}

/** tsc would leave out the comments of functions that are handed out in an object. */
function declareCalls(program) {
  const checker = program.getTypeChecker();
  const { statements } = program.getSourceFile('client.js');
  const [client] = statements.find((one) => nameOf(one) === 'TileMapRenderer').declarationList
    .declarations;
  const flags = ts.TypeFormatFlags.NoTruncation;
  const declare = (member) => {
    const type = checker.getTypeOfSymbol(member);
    const [call] = type.getCallSignatures();
    const comment = type.symbol.valueDeclaration.jsDoc?.at(-1).getText() ?? '';
    const signature = member.name === 'create' ? '(): Renderer'
      : call ? checker.signatureToString(call, client, flags)
      : `: ${checker.typeToString(type, client, flags)}`;
    const lines = `${call ? withoutTypes(comment) : ''}\n${member.name}${signature};`.trim();
    return lines.replace(/^ *(\*)?/gm, (_, star) => (star ? '   *' : '  '));
  };
  const members = checker.getTypeAtLocation(client).getProperties();
  const create = checker.getTypeOfSymbol(members.find(({ name }) => name === 'create'));
  const renderer = create.getCallSignatures()[0].getReturnType();
  const body = (isOwn) =>
    members.filter(({ name }) => isOwn === !renderer.getProperty(name)).map(declare).join('\n');
  return `export interface Renderer {\n${body(false)}\n}
export interface Client extends Renderer {\n${body(true)}\n}
declare const TileMapRenderer: Client;`;
}

/** The signature has the types. A tag that says no more goes. */
function withoutTypes(comment) {
  return comment
    .replace(/(@param|@returns) \{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/g, '$1')
    .replace(/^ *\* (@param \S+|@returns)\n/gm, '')
    .replace(/^\/\*\*(\s|@returns|@param \S+)*\*\/$/, '');
}

/** Of all that the module declares, just what a game can reach from TileMapRenderer. */
function findPublic(program) {
  let emitted;
  program.emit(undefined, (_, text) => (emitted = text));
  const calls = parse(declareCalls(program));
  const all = new Map([...parse(emitted), ...calls].map((one) => [nameOf(one), one]));
  const found = new Set(calls);
  const follow = (node) => {
    const name = (node.typeName ?? node.exprName)?.text;
    if (name && all.has(name)) found.add(all.get(name));
    ts.forEachChild(node, follow);
  };
  for (const statement of found) follow(statement);
  return [...found];
}

export function declarations() {
  const texts = findPublic(compile()).map((statement) => {
    const comment = statement.jsDoc?.at(-1).getText().replace(/^.*@typedef.*$/s, '') ?? '';
    const code = statement.getText();
    // The module has no such export at run time, so a class can be imported only as a type.
    const text = ts.isClassDeclaration(statement)
      ? `${code.replace(/^export /, 'declare ')}\nexport type { ${nameOf(statement)} };`
      : code.replace(/^declare type /, 'export type ');
    return `${comment}\n${text}`.trim();
  });
  return `${HEAD}\n${texts.join('\n\n')}\n\n${TAIL}`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  fs.writeFileSync(DECLARATIONS, declarations());
}
