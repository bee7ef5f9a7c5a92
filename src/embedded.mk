# Files built into the binary, which knows them by their path below conf/ or src/.
EMBEDDED = \
	conf/biomes/desert.json \
	conf/biomes/dungeon.json \
	conf/biomes/forest.json \
	src/web/client.d.ts \
	src/web/client.mjs \
	src/web/openapi.json \
	src/web/pack/index.html \
	src/web/pack/viewer.js \
	src/web/page/address.js \
	src/web/page/api.js \
	src/web/page/brush.js \
	src/web/page/cells.js \
	src/web/page/conflicts.js \
	src/web/page/controls.css \
	src/web/page/cursor.js \
	src/web/page/dialogs.js \
	src/web/page/dom.js \
	src/web/page/download.js \
	src/web/page/drafts.js \
	src/web/page/feed.js \
	src/web/page/format.js \
	src/web/page/frame.css \
	src/web/page/gather.js \
	src/web/page/geometry.js \
	src/web/page/hand.js \
	src/web/page/hero.js \
	src/web/page/history.js \
	src/web/page/icons.svg \
	src/web/page/images.js \
	src/web/page/index.html \
	src/web/page/keys.js \
	src/web/page/latest.js \
	src/web/page/layers.js \
	src/web/page/main.js \
	src/web/page/notices.js \
	src/web/page/objects.js \
	src/web/page/outbox.js \
	src/web/page/overlays.js \
	src/web/page/palette.js \
	src/web/page/panels.css \
	src/web/page/panels.js \
	src/web/page/picture.js \
	src/web/page/play.css \
	src/web/page/play.js \
	src/web/page/pointer.js \
	src/web/page/poll.js \
	src/web/page/readout.js \
	src/web/page/review.js \
	src/web/page/selection.js \
	src/web/page/shapes.js \
	src/web/page/sheet.js \
	src/web/page/sketch.js \
	src/web/page/sprites.js \
	src/web/page/stage.css \
	src/web/page/stamps.js \
	src/web/page/state.js \
	src/web/page/stats.js \
	src/web/page/strokes.js \
	src/web/page/summary.js \
	src/web/page/token.js \
	src/web/page/tools.js \
	src/web/page/turns.js \
	src/web/page/undo.js \
	src/web/page/upload.js \
	src/web/page/viewer.js \
	src/web/page/zone-actions.js \
	src/web/page/zones.js

include src/web/client.mk

embedded.c: src/base/embed.sh $(EMBEDDED) Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/base/embed.sh $(srcdir) $(LEAFLET_DIR) $(EMBEDDED) >$@.tmp
	$(AM_V_at)mv $@.tmp $@

EXTRA_DIST += src/base/embed.sh $(EMBEDDED)
CLEANFILES = embedded.c
