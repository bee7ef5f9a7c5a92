# /client.js is these files in this order, inside one function.
EMBEDDED += \
	src/web/client/types.js \
	src/web/client/projection.js \
	src/web/client/culling.js \
	src/web/client/box.js \
	src/web/client/settings.js \
	src/web/client/grid.js \
	src/web/client/transport.js \
	src/web/client/api.js \
	src/web/client/pack.js \
	src/web/client/zone.js \
	src/web/client/atlas.js \
	src/web/client/layers.js \
	src/web/client/scene.js \
	src/web/client/replica.js \
	src/web/client/stream.js \
	src/web/client/link.js \
	src/web/client/outbox.js \
	src/web/client/pool.js \
	src/web/client/lookout.js \
	src/web/client/screen.js \
	src/web/client/backdrop.js \
	src/web/client/fetcher.js \
	src/web/client/clock.js \
	src/web/client/baker.js \
	src/web/client/depth.js \
	src/web/client/actors.js \
	src/web/client/painter.js \
	src/web/client/attachment.js \
	src/web/client/renderer.js
