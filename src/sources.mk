# The program: main() over a library that the tests link too.
bin_PROGRAMS = isobake
isobake_SOURCES = src/cli/main.c
isobake_LDADD = $(PROGRAM_LIBS)

noinst_LIBRARIES = libisobake.a
nodist_libisobake_a_SOURCES = embedded.c

libisobake_a_SOURCES = \
	src/base/bundle.c src/base/bundle.h \
	src/base/bytes.c src/base/bytes.h \
	src/base/clock.c src/base/clock.h \
	src/base/decimal.h \
	src/base/embedded.h \
	src/base/error.c src/base/error.h \
	src/base/hash.c src/base/hash.h \
	src/base/histogram.c src/base/histogram.h \
	src/base/lines.c src/base/lines.h \
	src/base/log.c src/base/log.h \
	src/base/pool.c src/base/pool.h \
	src/base/process.c src/base/process.h \
	src/base/shelf.c src/base/shelf.h \
	src/base/this_thread.c src/base/this_thread.h \
	src/base/vectors.h

libisobake_a_SOURCES += \
	src/world/alterations.c src/world/alterations.h \
	src/world/annotations.c src/world/annotations.h \
	src/world/art.c src/world/art.h \
	src/world/art_parts.h \
	src/world/art_tiles.c \
	src/world/atlas.c src/world/atlas.h \
	src/world/biome.c src/world/biome.h \
	src/world/blocks.c src/world/blocks.h \
	src/world/chunks.c src/world/chunks.h \
	src/world/cut.c src/world/cut.h \
	src/world/demo.c src/world/demo.h \
	src/world/diff.c src/world/diff.h \
	src/world/edit.c src/world/edit.h \
	src/world/geometry.c src/world/geometry.h \
	src/world/grid.c src/world/grid.h \
	src/world/image.c src/world/image.h \
	src/world/import_options.c src/world/import_options.h \
	src/world/layer_set.h \
	src/world/limits.h \
	src/world/lineage.c src/world/lineage.h \
	src/world/match.c src/world/match.h \
	src/world/merge.c src/world/merge.h \
	src/world/noise.c src/world/noise.h \
	src/world/packer.c src/world/packer.h \
	src/world/palette.c src/world/palette.h \
	src/world/projection.c src/world/projection.h \
	src/world/props.c src/world/props.h \
	src/world/raster.h \
	src/world/resample.c src/world/resample.h \
	src/world/rise.c src/world/rise.h \
	src/world/scene.c src/world/scene.h \
	src/world/sprite.c src/world/sprite.h \
	src/world/sprite_batch.c src/world/sprite_batch.h \
	src/world/tally.c src/world/tally.h \
	src/world/view.c src/world/view.h \
	src/world/zone.c src/world/zone.h

libisobake_a_SOURCES += \
	src/formats/annotations_json.c src/formats/annotations_json.h \
	src/formats/archive.c src/formats/archive.h \
	src/formats/atlas_json.c src/formats/atlas_json.h \
	src/formats/biome/biome_file.c src/formats/biome/biome_file.h \
	src/formats/biome/biome_folder.c \
	src/formats/biome/look.c src/formats/biome/look.h \
	src/formats/biome/paint.c src/formats/biome/paint.h \
	src/formats/biome/patterns.c src/formats/biome/patterns.h \
	src/formats/biome/shapes.c src/formats/biome/shapes.h \
	src/formats/biome/tile_sprite.c src/formats/biome/tile_sprite.h \
	src/formats/bleed.c src/formats/bleed.h \
	src/formats/delta.c src/formats/delta.h \
	src/formats/diff_json.c src/formats/diff_json.h \
	src/formats/diff_text.c src/formats/diff_text.h \
	src/formats/edits.c src/formats/edits.h \
	src/formats/encoding.c src/formats/encoding.h \
	src/formats/grids.h \
	src/formats/grids_csv.c \
	src/formats/grids_read.c \
	src/formats/grids_write.c \
	src/formats/image_file.c src/formats/image_file.h \
	src/formats/json.c src/formats/json.h \
	src/formats/map_formats.c src/formats/map_formats.h \
	src/formats/members.c src/formats/members.h \
	src/formats/palette_json.c src/formats/palette_json.h \
	src/formats/paths.c src/formats/paths.h \
	src/formats/payload.c src/formats/payload.h \
	src/formats/png/alpha.c src/formats/png/alpha.h \
	src/formats/png/huffman.c src/formats/png/huffman.h \
	src/formats/png/matcher.c src/formats/png/matcher.h \
	src/formats/png/painted.c src/formats/png/painted.h \
	src/formats/png/png_band.c src/formats/png/png_band.h \
	src/formats/png/png_image.c src/formats/png/png_image.h \
	src/formats/png/png_raster.c src/formats/png/png_raster.h \
	src/formats/png/png_writer.c src/formats/png/png_writer.h \
	src/formats/projection_json.c src/formats/projection_json.h \
	src/formats/resize.c src/formats/resize.h \
	src/formats/snapshot.c src/formats/snapshot.h \
	src/formats/tiled/catalogue.c src/formats/tiled/catalogue.h \
	src/formats/tiled/cell_format.h \
	src/formats/tiled/cells.c src/formats/tiled/cells.h \
	src/formats/tiled/cells_write.c \
	src/formats/tiled/document.c src/formats/tiled/document.h \
	src/formats/tiled/element.c src/formats/tiled/element.h \
	src/formats/tiled/export.c src/formats/tiled/export.h \
	src/formats/tiled/export_biome.c \
	src/formats/tiled/export_source.c \
	src/formats/tiled/gaps.c \
	src/formats/tiled/image_layers.c \
	src/formats/tiled/import.c src/formats/tiled/import.h \
	src/formats/tiled/layers.c src/formats/tiled/layers.h \
	src/formats/tiled/map_frame.c src/formats/tiled/map_frame.h \
	src/formats/tiled/map_images.c src/formats/tiled/map_images.h \
	src/formats/tiled/notes.c src/formats/tiled/notes.h \
	src/formats/tiled/number_lists.c src/formats/tiled/number_lists.h \
	src/formats/tiled/objects.c \
	src/formats/tiled/odd_grids.c src/formats/tiled/odd_grids.h \
	src/formats/tiled/placing.c src/formats/tiled/placing.h \
	src/formats/tiled/properties.c src/formats/tiled/properties.h \
	src/formats/tiled/remarks.c src/formats/tiled/remarks.h \
	src/formats/tiled/shapes.c src/formats/tiled/shapes.h \
	src/formats/tiled/sources.c src/formats/tiled/sources.h \
	src/formats/tiled/stamp.c src/formats/tiled/stamp.h \
	src/formats/tiled/syntax.h \
	src/formats/tiled/syntax_tmj.c \
	src/formats/tiled/syntax_tmj_write.c \
	src/formats/tiled/syntax_tmx.c \
	src/formats/tiled/things.c src/formats/tiled/things.h \
	src/formats/tiled/tile_notes.c src/formats/tiled/tile_notes.h \
	src/formats/tiled/tiled.h \
	src/formats/tiled/tileset.c src/formats/tiled/tileset.h \
	src/formats/webp.c src/formats/webp.h

libisobake_a_SOURCES += \
	src/store/backup.c src/store/backup.h \
	src/store/database.c src/store/database.h \
	src/store/files.c src/store/files.h \
	src/store/postgres.h \
	src/store/records.c src/store/records.h \
	src/store/reserve.c src/store/reserve.h \
	src/store/salvage.c src/store/salvage.h \
	src/store/schema.c src/store/schema.h \
	src/store/sql.c src/store/sql.h \
	src/store/sqlite.c src/store/sqlite.h \
	src/store/store.c src/store/store.h
if HAVE_POSTGRESQL
libisobake_a_SOURCES += \
	src/store/postgres.c \
	src/store/postgres_link.c src/store/postgres_link.h \
	src/store/postgres_listener.c src/store/postgres_listener.h
else
libisobake_a_SOURCES += src/store/postgres_absent.c
endif

libisobake_a_SOURCES += \
	src/cache/cache.c src/cache/cache.h

libisobake_a_SOURCES += \
	src/render/atlas_image.c src/render/atlas_image.h \
	src/render/blend.c src/render/blend.h \
	src/render/canvas.c src/render/canvas.h \
	src/render/diff_picture.c src/render/diff_picture.h \
	src/render/drawing.c src/render/drawing.h \
	src/render/overlay.c src/render/overlay.h \
	src/render/picture.c src/render/picture.h \
	src/render/scale.c src/render/scale.h

libisobake_a_SOURCES += \
	src/service/atlases.c src/service/atlases.h \
	src/service/biomes.c src/service/biomes.h \
	src/service/change.c src/service/change.h \
	src/service/chunk_list.c src/service/chunk_list.h \
	src/service/edition.c src/service/edition.h \
	src/service/guard.c src/service/guard.h \
	src/service/history.c src/service/history.h \
	src/service/images.c src/service/images.h \
	src/service/jobs.c src/service/jobs.h \
	src/service/lines.c src/service/lines.h \
	src/service/listings.c src/service/listings.h \
	src/service/parts.h \
	src/service/past.c src/service/past.h \
	src/service/proposal.c src/service/proposal.h \
	src/service/propose.c src/service/propose.h \
	src/service/propose_biomes.c \
	src/service/propose_cells.c \
	src/service/propose_review.c \
	src/service/propose_upload.c \
	src/service/receipts.c src/service/receipts.h \
	src/service/replay.c src/service/replay.h \
	src/service/review.c src/service/review.h \
	src/service/service.c src/service/service.h \
	src/service/stats.c src/service/stats.h \
	src/service/write.c src/service/write.h \
	src/service/writer.c src/service/writer.h \
	src/service/zones.c src/service/zones.h

libisobake_a_SOURCES += \
	src/http/access.c src/http/access.h \
	src/http/assets.c src/http/assets.h \
	src/http/body.c src/http/body.h \
	src/http/compression.c src/http/compression.h \
	src/http/conditions.c src/http/conditions.h \
	src/http/connections.c src/http/connections.h \
	src/http/exchange.c src/http/exchange.h \
	src/http/handlers/atlas.c \
	src/http/handlers/biomes.c \
	src/http/handlers/chunks.c \
	src/http/handlers/diff.c \
	src/http/handlers/downloads.c \
	src/http/handlers/edits.c \
	src/http/handlers/handlers.h \
	src/http/handlers/history.c \
	src/http/handlers/metrics.c \
	src/http/handlers/objects.c \
	src/http/handlers/palette.c \
	src/http/handlers/pictures.c \
	src/http/handlers/status.c \
	src/http/handlers/upload.c \
	src/http/handlers/writes.c src/http/handlers/writes.h \
	src/http/handlers/zones.c \
	src/http/large_replies.c src/http/large_replies.h \
	src/http/mailbox.c src/http/mailbox.h \
	src/http/multipart.c src/http/multipart.h \
	src/http/parts.h \
	src/http/query.c src/http/query.h \
	src/http/reply.c src/http/reply.h \
	src/http/request.c src/http/request.h \
	src/http/routes.c src/http/routes.h \
	src/http/server.c src/http/server.h \
	src/http/subscribers.c src/http/subscribers.h \
	src/http/tokens.c src/http/tokens.h \
	src/http/traffic.c src/http/traffic.h

libisobake_a_SOURCES += \
	src/cli/backup.c \
	src/cli/commands.h \
	src/cli/daemon.c src/cli/daemon.h \
	src/cli/diff.c \
	src/cli/gather.c src/cli/gather.h \
	src/cli/listener.c src/cli/listener.h \
	src/cli/map_file.c src/cli/map_file.h \
	src/cli/map_list.c src/cli/map_list.h \
	src/cli/output_file.c src/cli/output_file.h \
	src/cli/pack.c \
	src/cli/pack_folder.c src/cli/pack_folder.h \
	src/cli/pack_local.c \
	src/cli/pack_remote.c \
	src/cli/pack_zone.h \
	src/cli/push.c \
	src/cli/push_map.c src/cli/push_map.h \
	src/cli/push_watch.c src/cli/push_watch.h \
	src/cli/remote.c src/cli/remote.h \
	src/cli/render.c \
	src/cli/serve.c \
	src/cli/serve_flags.c src/cli/serve_flags.h \
	src/cli/setting_types.c src/cli/setting_types.h \
	src/cli/settings.c src/cli/settings.h \
	src/cli/settings_file.c src/cli/settings_file.h \
	src/cli/usage.c src/cli/usage.h
