// Concurrent edits, with a record of what the daemons promised about each.
import assert from 'node:assert/strict';
import { until } from './server.js';

const SIDE = 256;
const HALF = (SIDE * SIDE) / 2;
const [FLOOR, WALL] = [1, 2];

/** Batch N raises two walls: cell N of the zone's upper half, and cell N of its lower half. */
export class Ledger {
  /** For each batch: its HTTP status, or undefined if there was no reply. */
  statuses = [];
  /** The revisions of those that were acknowledged. */
  revisions = [];

  static async open(server, zone = 'ledger') {
    const { revision } = await server.putZone(zone, { width: SIDE, height: SIDE, fill: FLOOR });
    return Object.assign(new Ledger(), { path: `/v1/zones/${zone}`, firstRevision: revision });
  }

  /** Sends the next batch, and gives its status. */
  async write(server) {
    const batch = this.statuses.push(undefined) - 1;
    assert.ok(batch < HALF, 'the ledger is full');
    const edits = [batch, HALF + batch].map((cell) => ({
      x: cell % SIDE,
      y: Math.floor(cell / SIDE),
      tile: WALL,
    }));
    const reply = await server.post(`${this.path}/tiles`, { edits }).catch(() => undefined);
    if (reply?.status === 200) this.revisions.push(reply.json.revision);
    return (this.statuses[batch] = reply?.status);
  }

  /** Runs `action` while four clients for each server write without pause. */
  async during(servers, action) {
    let busy = true;
    const client = async (server) => {
      while (busy) await until(async () => !busy || (await this.write(server)) === 200);
    };
    const clients = servers.flatMap((server) => Array.from({ length: 4 }, () => client(server)));
    try {
      return await action();
    } finally {
      busy = false;
      await Promise.all(clients);
    }
  }

  /** Resolves once that many more batches have been acknowledged. */
  progress(count) {
    const goal = this.revisions.length + count;
    return until(() => this.revisions.length >= goal, `${count} more acknowledged edits`);
  }

  /** Holds the server's grid against every promise, and gives the grid. */
  async audit(server) {
    const { body: cells, headers } = await server.get(`${this.path}/tiles.bin`);
    let applied = 0;
    this.statuses.forEach((status, batch) => {
      assert.equal(cells[batch], cells[HALF + batch], `half of batch ${batch} is there`);
      if (status === 200) assert.equal(cells[batch], WALL, `batch ${batch} was lost`);
      else if (status && status !== 504) {
        assert.equal(cells[batch], FLOOR, `batch ${batch} got ${status}, yet it is there`);
      }
      if (cells[batch] === WALL) applied++;
    });
    assert.equal(Number(headers['isobake-revision']), this.firstRevision + applied);
    assert.equal(new Set(this.revisions).size, this.revisions.length, 'a revision was given twice');
    return cells;
  }
}
