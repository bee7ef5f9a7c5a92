// The projection that the client and the page share, held to the table that the server is held to.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';

const read = (path) => fs.readFileSync(new URL(path, import.meta.url), 'utf8');
const source = read('../../src/web/client/projection.js');
const Projection = new Function(`${source} return Projection`)();
const table = JSON.parse(read('../projections.json'));

function walked(projection, ...box) {
  const tiles = [];
  projection.visit(3, 3, ...box, (...tile) => tiles.push(tile));
  return tiles;
}

test('tiles are placed, ordered, picked and outlined as the table says', () => {
  for (const [index, { projection: data, walk, picks, outline }] of table.entries()) {
    const projection = new Projection(data);
    assert.equal(projection.hasDiamonds, index === 0);
    assert.deepEqual(walked(projection, -999, -999, 999, 999), walk);
    for (const [x, y, left, top] of walk) {
      assert.deepEqual([projection.centreX(x, y), projection.centreY(x, y)], [left, top]);
      const inside = walk.filter(([, , px, py]) => px >= left && py <= top);
      assert.deepEqual(walked(projection, left, -999, 999, top), inside);
    }
    for (const [px, py, x, y] of picks) assert.deepEqual(projection.tileAt(px, py), { x, y });
    const corners = projection.outline(1, 1).map(({ x, y }) => [x, y]);
    assert.equal(corners.length, outline.length);
    corners.flat().forEach((value, i) => assert.ok(Math.abs(value - outline.flat()[i]) < 1e-9));
  }
});

test('a position between tiles comes back from the scene', () => {
  for (const projection of table.map((entry) => new Projection(entry.projection))) {
    for (const [x, y] of [[0.25, 0.5], [-3.5, 2.75], [7, -1.125]]) {
      const { wx, wy } = projection.position(projection.sceneX(x, y), projection.sceneY(x, y));
      assert.ok(Math.abs(wx - x) + Math.abs(wy - y) < 1e-9);
    }
  }
});

test('the neighbours of a tile are those across its edges', () => {
  for (const projection of table.map((entry) => new Projection(entry.projection))) {
    for (const [x, y] of [[4, 4], [5, 5], [4, 5]]) {
      const centre = { x: projection.centreX(x, y), y: projection.centreY(x, y) };
      const across = projection.outline(x, y).map((from, i, corners) => {
        const to = corners[(i + 1) % corners.length];
        return projection.tileAt(from.x + to.x - centre.x, from.y + to.y - centre.y);
      });
      const names = (tiles) => tiles.map((tile) => `${tile.x},${tile.y}`).sort();
      assert.deepEqual(names(projection.neighbours(x, y)), names(across));
    }
  }
});
