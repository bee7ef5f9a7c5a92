// The client's TypeScript declarations.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { declarations } from '../lint/declarations.js';
import { sanitized, scratch, startServer } from './support/server.js';

const GAME = `
import map, { type Actor, type TileChange } from './client.mjs';

const canvas = document.createElement('canvas');
const hero: Actor = { wx: 1, wy: 2, image: new Image() };
const onTiles = (changes: TileChange[]) => changes.map(({ x, y }) => map.getTile(x, y, 'walls'));
map.configure({ server: 'maps', static: true, zone: 'town', source: 'atlas', onTiles });
export const attached: boolean = await map.create().init();
map.render(canvas.getContext('2d')!, hero, canvas, [hero]);
export const names: string[] = (await map.getObjects()).map(({ name }) => name);
export const x: number = new TileMapRenderer.Projection().centreX(1, 2);

// @ts-expect-error
map.configure({ server: 'maps', source: 'tiles' });
// @ts-expect-error
map.render(canvas.getContext('2d')!, hero, canvas, [{ wx: 1, wy: 2 }]);
// @ts-expect-error
export const tile: number = map.getTile(0, 0);
`;

test('the served declarations are current, and check a game', { skip: sanitized }, async (t) => {
  const server = await startServer([], { t });
  const served = String(await server.bytes('/client.d.ts'));
  assert.ok(served === declarations(), 'they are old: run node tests/lint/declarations.js');

  const folder = scratch({ 'client.d.mts': await server.bytes('/client.d.mts'), 'game.mts': GAME });
  const program = ts.createProgram([path.join(folder, 'game.mts')], {
    strict: true,
    skipDefaultLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    types: [],
  });
  const problems = ts.getPreEmitDiagnostics(program);
  assert.deepEqual(problems.map(({ messageText }) => messageText.messageText ?? messageText), []);
});
