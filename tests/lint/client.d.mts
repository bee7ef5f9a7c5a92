// Stands in for /client.mjs, so that the pages are checked against the client's own source.
declare const renderer: typeof TileMapRenderer;
export { renderer as default, renderer as TileMapRenderer };
