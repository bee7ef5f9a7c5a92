/* A zone: a stack of layers over one art. Whoever makes or copies one may change it until sharing
 * it. From then on it is a snapshot that never changes, and any thread may read it. */
#ifndef ISOBAKE_WORLD_ZONE_H
#define ISOBAKE_WORLD_ZONE_H

#include "base/bundle.h"
#include "world/annotations.h"
#include "world/biome.h"
#include "world/grid.h"
#include "world/import_options.h"
#include "world/layer_set.h"
#include "world/lineage.h"
#include "world/projection.h"
#include "world/props.h"

struct layer {
    char *name; /* valid UTF-8; a GRefString */
    bool visible;
    struct scene_pos offset;
    /* Of its tiles' lattice, in half pixels: Tiled rounds each layer of an odd grid its own way. */
    struct scene_pos nudge;
    struct pixel tint; /* tint and opacity in one: multiplies each channel of each sprite */
    /* One of the two. */
    struct grid *grid;
    struct props *props;
};

struct zone {
    gatomicrefcount refs;
    char name[MAX_NAME + 1];
    int64_t revision;
    int width, height;
    struct projection projection;
    struct art *art;
    /* A zone is a grid of a biome's codes, or was imported. */
    char biome[MAX_NAME + 1];              /* empty if imported */
    struct bundle *source;                 /* NULL unless imported; the map is its first file */
    struct tile_pos origin;                /* where the source has this zone's tile (0, 0) */
    const struct annotations *annotations; /* NULL unless imported */
    struct share *import; /* of its options; it holds those, and counts them, its files and props */
    struct lineage *lineage; /* may be NULL */
    int layer_count;
    struct layer *layers; /* bottom first */
};

/* Checks the name of a zone or a biome; `what` says which. */
bool name_check(const char *what, const char *name, struct error *err);

/* Whether two names are one but for letter case. The first is valid UTF-8. */
bool same_in_any_case(const char *valid, const char *other);

bool zone_check_size(int64_t width, int64_t height, struct error *err);
/* No layers yet, and the classic projection. Retains the art. */
struct zone *zone_new(int64_t width, int64_t height, struct art *art, struct error *err);
/* One void layer, "ground". */
struct zone *zone_new_in_biome(int64_t width, int64_t height, const struct biome *biome,
                               struct error *err);
/* A copy to change. It shares the cells until they are written. */
struct zone *zone_copy(const struct zone *zone);
/* Both accept NULL. */
const struct zone *zone_retain(const struct zone *zone);
void zone_release(const struct zone *zone);

/* ---- Changing one. These assert that nobody else has it. ---- */

/* Adds a visible, untinted layer on top: of `props`, which it retains, or of void cells if that is
 * NULL. The pointer holds until the next layer is added. */
struct layer *zone_add_layer(struct zone *zone, const char *name, struct props *props,
                             struct error *err);
void zone_set_biome(struct zone *zone, const struct biome *biome);
struct grid *zone_grid_to_write(struct zone *zone, int layer);
/* The last step of building: checks the overhang, and gives it an art with the sprite of every
 * cell. An imported zone may hold ids that no tile has any more. In a grid, such a cell is an error
 * that names its layer and place. */
bool zone_prepare(struct zone *zone, struct error *err);

/* ---- Reading one ---- */

/* NULL unless it was imported. */
const struct import_options *zone_options(const struct zone *zone);
/* "#rrggbb" or "#rrggbbaa"; NULL if it has none. */
const char *zone_background(const struct zone *zone);

/* The layer that `name` names: by its name in any letter case, or by its index in digits. NULL
 * names the lowest tile layer. */
bool zone_find_layer(const struct zone *zone, const char *name, int *index, struct error *err);
/* The same, but it must hold tiles. */
bool zone_find_tile_layer(const struct zone *zone, const char *name, int *index, struct error *err);
struct layer_set zone_visible_layers(const struct zone *zone);

/* Where the layer's tiles lie, before its offset. */
struct projection layer_projection(const struct zone *zone, const struct layer *layer);
/* What any art on those tiles of a tile layer could cover. */
struct bounds layer_reach(const struct zone *zone, const struct layer *layer,
                          struct tile_rect tiles);

struct bounds zone_ground(const struct zone *zone);
/* How far `bounds` reach outside `ground`, at most. */
int overhang(struct bounds ground, struct bounds bounds);
/* Every pixel that the zone could ever hold, whatever is painted: its ground plus its art's reach.
 */
struct bounds zone_extent(const struct zone *zone);
/* Whether the two differ in nothing but their cells and their biome's art. */
bool zone_same_shape(const struct zone *a, const struct zone *b);

/* The memory of its grids, however they are painted. */
size_t zone_grid_bytes(const struct zone *zone);
/* That and its layers, without what it may share with other zones: world/tally.h counts that. */
size_t zone_bytes(const struct zone *zone);

#endif
