// multipart/form-data, as the many programs that send it spell it.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { PNG } from 'pngjs';
import { assertProblem, typed } from './support/api.js';
import { startServer } from './support/server.js';

const server = await startServer();
after(() => server.stop());

const sheet = new PNG({ width: 64, height: 32 });
sheet.data.fill(255);

function mapOf(image) {
  const source = image.replaceAll('"', '&quot;');
  const size = 'tilewidth="64" tileheight="32"';
  return `<map orientation="isometric" ${size} width="1" height="1">
    <tileset firstgid="1" name="t" ${size}><image source="${source}"/></tileset>
    <layer name="ground" width="1" height="1"><data encoding="csv">1</data></layer></map>`;
}

/** Uploads a map that refers to `image`, and an image whose part has that disposition. */
function upload(image, disposition, { type = 'boundary=b', before = '', after = '\r\n' } = {}) {
  const pieces = [
    `${before}--b\r\nContent-Disposition: form-data; name="file"; filename="map.tmx"\r\n\r\n`,
    mapOf(image),
    '\r\n--b\r\nContent-Type: image/png\r\ncontent-disposition: ',
    disposition,
    '\r\n\r\n',
    PNG.sync.write(sheet),
    `\r\n--b--${after}`,
  ];
  const body = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
  return server.put('/v1/zones/a?strict=1', body, typed(`multipart/form-data; ${type}`));
}

function assertTaken({ status, text }, what) {
  assert.ok(status === 200 || status === 201, `${what}: ${text}`);
}

test('a file name is read however it is spelled', async () => {
  const spellings = [
    ['a.png', "form-data; name=file; filename=a.png; filename*=utf-8''a.png"],
    ['a.png', 'form-data;name="file";filename="a.png"'],
    ['a.png', 'form-data; FILENAME="a.png"; name="file"'],
    ['a.png', 'form-data; name="a.png"'],
    ['a.png', 'form-data; name="a.png"; filename=""'],
    ['art/a.png', 'form-data; name="file"; filename="art\\a.png"'],
    ['a; b=c.png', 'form-data; name="file"; filename="a; b=c.png"'],
    ['é 木.png', 'form-data; name="file"; filename="é 木.png"'],
    ['é.png', "form-data; name=file; filename*=UTF-8''%C3%A9.png"],
    ['é.png', `form-data; name=file; filename="=?utf-8?B?w6kucG5n?="; filename*=utf-8''%C3%A9.png`],
    ['a"b.png', 'form-data; name="file"; filename="a%22b.png"'],
    ['a"b.png', 'form-data; name="file"; filename="a\\"b.png"'],
    ['a%22b.png', 'form-data; name="file"; filename="a%22b.png"'],
    ['art/a.png', 'form-data; name=file; filename=art/a.png'],
    ['a%22b.png', "form-data; name=file; filename*=UTF-8''a%2522b.png"],
    ['a%20b.png', 'form-data; name="file"; filename="a%20b.png"'],
  ];
  for (const [image, disposition] of spellings) {
    assertTaken(await upload(image, disposition), disposition);
  }
  assertProblem(await upload('b.png', spellings[0][1]), 422, /b\.png/);
});

test('the boundary may be quoted or followed, and text may surround the parts', async () => {
  const forms = [
    { type: 'boundary="b"' },
    { type: 'boundary=b; charset=utf-8' },
    { type: 'charset=utf-8;BOUNDARY=b' },
    { before: 'This is a form.\r\n' },
    { after: '' },
    { after: '\r\nThat was a form.\r\n--b\r\n' },
  ];
  for (const options of forms) {
    const reply = await upload('a.png', 'form-data; name=file; filename=a.png', options);
    assertTaken(reply, JSON.stringify(options));
  }
});

test('a broken form is refused with its fault', async () => {
  const send = (body) => server.put('/v1/zones/b', body, typed('multipart/form-data; boundary=b'));
  const part = '--b\r\nContent-Disposition: form-data; name=a.csv\r\n\r\n1,1\r\n';
  assertProblem(await send(part), 400, /cut short, after 0 parts/);
  assertProblem(await send(`${part}--b`), 400, /cut short, after 1 parts/);
  assertProblem(await send('1,1'), 400, /cut short/);
  assertProblem(await send('--b--\r\n'), 400, /no files/);
  assertProblem(await send('--b\r\n\r\n1,1\r\n--b--'), 400, /no name/);
  assertProblem(await send(`--b\r\n${'a: b\r\n'.repeat(5000)}\r\n\r\n--b--`), 400, /broken/);
  const latin1 = Buffer.from('form-data; name=file; filename="é.png"', 'latin1');
  assertProblem(await upload('é.png', latin1), 422, /UTF-8/);
  assertProblem(await server.get('/v1/zones/b'), 404);
});
