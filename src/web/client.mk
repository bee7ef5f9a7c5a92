# /client.js is these files in this order, inside one function.
EMBEDDED += \
	src/web/client/projection.js \
	src/web/client/culling.js \
	src/web/client/settings.js \
	src/web/client/grid.js \
	src/web/client/api.js \
	src/web/client/zone.js \
	src/web/client/stream.js \
	src/web/client/link.js \
	src/web/client/outbox.js \
	src/web/client/pool.js \
	src/web/client/lookout.js \
	src/web/client/buffer.js \
	src/web/client/painter.js \
	src/web/client/attachment.js \
	src/web/client/renderer.js
