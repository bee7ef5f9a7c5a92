// kill -9 at random moments, among edits, uploads and reverts.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { PNG } from 'pngjs';
import { form, times } from '../e2e/support/api.js';
import { Command, run, scratchFile, seeded, startServer } from '../e2e/support/server.js';

const SIDE = 24;
const TILES = 7;
const HISTORY = 20; // short, so that kills land in folds too
const CLIENTS = 6;

/** A map of those cells, with a sheet that no upload has had before. */
function tiledMap(cells, random) {
  const sizes = { tilewidth: 64, tileheight: 32 };
  const sheet = new PNG({ width: 64 * TILES, height: 32 });
  sheet.data.fill(Buffer.from([random(256), random(256), random(256), 255]));
  const area = { width: SIDE, height: SIDE };
  const map = {
    ...{ type: 'map', orientation: 'isometric', ...area, ...sizes },
    tilesets: [{ firstgid: 1, name: 'art', image: 'art.png', ...sizes }],
    layers: [{ type: 'tilelayer', name: 'ground', ...area, data: cells }],
  };
  return form({ 'map.tmj': JSON.stringify(map), 'art.png': PNG.sync.write(sheet) });
}

/** Writes to a zone of its own, one request at a time, and knows what each revision must hold. */
class Client {
  revision = 0;
  #past = new Map();
  /** The cells that the write with no answer would make. */
  #unanswered;

  constructor(server, index, tally) {
    Object.assign(this, { server, tally, path: `/v1/zones/z${index}`, random: seeded(index + 1) });
  }

  #upload() {
    const cells = times(SIDE * SIDE, () => 1 + this.random(TILES));
    const isTiled = this.random(2) === 0;
    const grid = { width: SIDE, height: SIDE, tiles: cells };
    const body = isTiled ? tiledMap(cells, this.random) : [grid];
    return ['uploads', cells, () => this.server.put(this.path, ...body)];
  }

  #edit() {
    const cells = [...this.#past.get(this.revision)];
    const edits = times(1 + this.random(8), () => {
      const [x, y, tile] = [this.random(SIDE), this.random(SIDE), 1 + this.random(TILES)];
      cells[y * SIDE + x] = tile;
      return { x, y, tile };
    });
    return ['edits', cells, () => this.server.post(`${this.path}/tiles`, { edits })];
  }

  #revert() {
    const revision = Math.max(1, this.revision - this.random(HISTORY));
    const send = () => this.server.post(`${this.path}/revert`, { revision });
    return ['reverts', this.#past.get(revision), send];
  }

  #accept(revision, cells) {
    assert.ok([0, 1].includes(revision - this.revision), `${revision} follows ${this.revision}`);
    if (revision === this.revision) assert.deepEqual(cells, this.#past.get(revision));
    this.revision = revision;
    this.#past.set(revision, cells).delete(revision - HISTORY);
  }

  /** False if there was no answer. */
  async write() {
    const ticket = this.revision === 0 ? 0 : this.random(10);
    const [kind, cells, send] =
      ticket < 2 ? this.#upload() : ticket < 4 ? this.#revert() : this.#edit();
    this.#unanswered = cells;
    const reply = await send().catch(() => undefined);
    if (!reply) return false;
    assert.ok(reply.status < 300, `${kind} of ${this.path}: ${reply.text}`);
    this.#accept(reply.json.revision, cells);
    this.tally[kind]++;
    return true;
  }

  async writeUntilKilled() {
    while (await this.write());
  }

  /** The zone is as last acknowledged, or has the whole of the unanswered write. */
  async audit() {
    const { body, headers } = await this.server.get(`${this.path}/tiles.bin`);
    const revision = Number(headers['isobake-revision']);
    assert.ok(revision >= this.revision, `${this.path} has lost revision ${this.revision}`);
    const isNewer = revision > this.revision;
    if (isNewer) this.#accept(revision, this.#unanswered);
    assert.deepEqual([...body], this.#past.get(revision), `${this.path} at ${revision}`);
    this.tally[isNewer ? 'kept' : 'dropped']++;
  }
}

/** The next start must also survive one that was cut short. */
async function killWhileStarting(server, ms) {
  const command = new Command(['serve', '--listen', '127.0.0.1:0', '--data', server.data]);
  await sleep(ms);
  await command.end('SIGKILL');
}

export async function kills(count) {
  const server = await startServer(['--history', HISTORY]);
  const tally = { edits: 0, uploads: 0, reverts: 0, kept: 0, dropped: 0 };
  const clients = times(CLIENTS, (index) => new Client(server, index, tally));
  for (const client of clients) assert.ok(await client.write());
  const random = seeded(13);
  for (let round = 1; round <= count; round++) {
    const kill = sleep(random(150)).then(() => server.kill());
    await Promise.all([kill, ...clients.map((client) => client.writeUntilKilled())]);
    assert.equal((await server.command.exited).signal, 'SIGKILL', server.log);
    assert.doesNotMatch(server.log, /warning|error/);
    if (round % 10 === 0) await killWhileStarting(server, random(80));
    await server.start();
    for (const client of clients) await client.audit();
  }
  // A backup checks every record that is kept, old revisions too.
  const backup = await run(['backup', '--data', server.data, '-o', scratchFile('backup', '')]);
  assert.equal(backup.status, 0, backup.stderr);
  await server.stop();
  return (
    `${count} kills under load, and ${Math.floor(count / 10)} more during a start. ` +
    `None of ${tally.edits} edits, ${tally.uploads} uploads and ${tally.reverts} reverts that ` +
    `were acknowledged was lost. Of the writes with no answer, ${tally.kept} were there ` +
    `whole, and ${tally.dropped} not at all.`
  );
}
