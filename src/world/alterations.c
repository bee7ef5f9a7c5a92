#include "world/alterations.h"

#include <math.h>
#include <string.h>

#include "world/annotations.h"

const char *const alteration_names[] = {"size", "layers", "objects", "art", "properties", NULL};
const char *const layer_field_names[] = {"name",  "visible", "offset",  "tint",
                                         "order", "image",   "opacity", NULL};
const char *const object_field_names[] = {"place", "shape", "name",    "class",      "layer",
                                          "tile",  "text",  "visible", "properties", NULL};

char *names_of_bits(unsigned bits, const char *const *names)
{
    GString *text = g_string_new(NULL);
    for (int bit = 0; names[bit]; bit++)
        if (bits >> bit & 1)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", names[bit]);
    return g_string_free(text, FALSE);
}

static unsigned bit_if(bool differs, unsigned bit)
{
    return differs ? bit : 0;
}

static void note_art(struct alterations *alterations, const char *change, const char *kind,
                     const char *name)
{
    g_array_append_val(alterations->art, ((struct art_change){change, kind, name}));
}

static void compare_tilesets(struct alterations *alterations, const struct match *match)
{
    size_t was_count;
    size_t is_count;
    const struct art_tileset *was = art_tilesets(match->from->art, &was_count);
    const struct art_tileset *is = art_tilesets(match->to->art, &is_count);
    g_autofree bool *is_old = g_new0(bool, is_count + 1);
    for (size_t i = 0; i < was_count; i++) {
        int to = match->tilesets ? match->tilesets[i] : UNMATCHED;
        if (to == UNMATCHED) {
            note_art(alterations, "removed", "tileset", was[i].name);
            continue;
        }
        is_old[to] = true;
        if (!hash_equal(was[i].look, is[to].look) || strcmp(was[i].name, is[to].name) != 0)
            note_art(alterations, "changed", "tileset", is[to].name);
    }
    for (size_t i = 0; i < is_count; i++)
        if (!is_old[i])
            note_art(alterations, "added", "tileset", is[i].name);
}

/* Which rows are staggered, and how centres round, follow from where the zone starts. */
static bool same_lattice(const struct match *match)
{
    struct projection_shape was = match->from->projection.shape;
    const struct projection_shape *is = &match->to->projection.shape;
    if (!match_same_area(match)) {
        was.stagger_even = is->stagger_even;
        was.phase = is->phase;
    }
    struct projection moved = projection_new(was);
    return projection_equal(&moved, &match->to->projection);
}

static void compare_art(struct alterations *alterations, const struct match *match)
{
    const char *was = match->from->biome;
    const char *is = match->to->biome;
    if (*was && strcmp(was, is) != 0)
        note_art(alterations, "removed", "biome", was);
    if (*is && strcmp(was, is) != 0)
        note_art(alterations, "added", "biome", is);
    compare_tilesets(alterations, match);
    if (!same_lattice(match))
        note_art(alterations, "changed", "projection",
                 orientation_names[match->to->projection.shape.orientation]);
}

static void hash_backdrop(void *context, const struct prop *prop)
{
    struct hash *hash = context;
    if (prop->is_backdrop)
        *hash = hash_mix_number(hash_mix_number(hash_mix(*hash, prop->sprite->hash), prop->at.x),
                                prop->at.y);
}

static struct hash backdrop_of(const struct layer *layer)
{
    struct hash hash = {0, 0};
    if (layer->props)
        props_visit(layer->props, props_bounds(layer->props), hash_backdrop, &hash);
    return hash;
}

/* A tint is multiplied by its opacity, so a change of both shows as one of the opacity. */
static unsigned compare_tint(struct pixel was, struct pixel is)
{
    return was.a != is.a ? LAYER_OPACITY : bit_if(memcmp(&was, &is, sizeof was) != 0, LAYER_TINT);
}

static unsigned compare_layer(const struct layer *was, const struct layer *is, bool same_area)
{
    /* An image layer is cut to fit its zone, and tiles are rounded from its corner, so neither can
     * be compared across two sizes. */
    bool nudged = same_area && (was->nudge.x != is->nudge.x || was->nudge.y != is->nudge.y);
    bool moved = was->offset.x != is->offset.x || was->offset.y != is->offset.y;
    return bit_if(strcmp(was->name, is->name) != 0, LAYER_NAME) |
           bit_if(was->visible != is->visible, LAYER_VISIBLE) |
           bit_if(moved || nudged, LAYER_OFFSET) | compare_tint(was->tint, is->tint) |
           bit_if(same_area && !hash_equal(backdrop_of(was), backdrop_of(is)), LAYER_IMAGE);
}

static bool compare_layers(struct alterations *alterations, const struct match *match)
{
    bool differ = match->from->layer_count != match->to->layer_count;
    int highest = UNMATCHED;
    for (int from = 0; from < match->from->layer_count; from++) {
        int to = match->layers[from];
        if (to != UNMATCHED)
            alterations->layer_fields[to] =
                (uint8_t)(compare_layer(&match->from->layers[from], &match->to->layers[to],
                                        match_same_area(match)) |
                          bit_if(to < highest, LAYER_ORDER));
        differ |= to == UNMATCHED || alterations->layer_fields[to];
        highest = MAX(highest, to);
    }
    return differ;
}

static bool same_point(struct point was, struct point is, struct point shift)
{
    const double rounding = 0.01; /* pixels */
    return fabs(was.x + shift.x - is.x) < rounding && fabs(was.y + shift.y - is.y) < rounding;
}

static unsigned compare_outline(const struct map_object *was, const struct map_object *is,
                                struct scene_pos shift)
{
    if (was->point_count != is->point_count || strcmp(was->shape, is->shape) != 0)
        return OBJECT_SHAPE;
    if (is->point_count == 0)
        return 0;
    struct point step = {is->points->x - was->points->x, is->points->y - was->points->y};
    for (int i = 1; i < is->point_count; i++)
        if (!same_point(was->points[i], is->points[i], step))
            return OBJECT_SHAPE;
    return bit_if(!same_point(*was->points, *is->points, (struct point){shift.x, shift.y}),
                  OBJECT_PLACE);
}

static unsigned compare_object(const struct match *match, const struct map_object *was,
                               const struct map_object *is)
{
    return compare_outline(was, is, match_scene_shift(match)) |
           bit_if(g_strcmp0(was->name, is->name) != 0, OBJECT_NAME) |
           bit_if(g_strcmp0(was->class, is->class) != 0, OBJECT_CLASS) |
           bit_if(g_strcmp0(was->layer, is->layer) != 0, OBJECT_LAYER) |
           bit_if(match_cell(match, was->cell) != is->cell, OBJECT_TILE) |
           bit_if(g_strcmp0(was->text, is->text) != 0, OBJECT_TEXT) |
           bit_if(was->visible != is->visible, OBJECT_VISIBLE) |
           bit_if(g_strcmp0(was->properties, is->properties) != 0, OBJECT_PROPERTIES);
}

/* Things by a key that several may have, to be claimed in their order. */
static GHashTable *waiting_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
}

static void waiting_add(GHashTable *waiting, const char *key, const void *thing)
{
    if (!g_hash_table_contains(waiting, key))
        g_hash_table_insert(waiting, g_strdup(key), g_queue_new());
    g_queue_push_tail(g_hash_table_lookup(waiting, key), (void *)thing);
}

/* NULL if there is none left. */
static const void *waiting_claim(GHashTable *waiting, const char *key)
{
    GQueue *things = g_hash_table_lookup(waiting, key);
    return things ? g_queue_pop_head(things) : NULL;
}

/* Old maps give their objects no ids, until Tiled saves them again. */
static bool has_ids(const struct annotations *annotations)
{
    for (size_t i = 0; i < annotations->object_count; i++)
        if (annotations->objects[i].id)
            return true;
    return false;
}

static char *object_key(const struct map_object *object, bool by_id)
{
    return by_id && object->id ? g_strdup_printf("%d", object->id)
                               : g_strdup_printf("%s/%s", object->layer, object->name);
}

static void compare_objects(struct alterations *alterations, const struct match *match,
                            const struct annotations *was, const struct annotations *is)
{
    bool by_id = has_ids(was) && has_ids(is);
    g_autoptr(GHashTable) waiting = waiting_new();
    for (size_t i = 0; i < was->object_count; i++) {
        g_autofree char *key = object_key(&was->objects[i], by_id);
        waiting_add(waiting, key, &was->objects[i]);
    }
    for (size_t i = 0; i < is->object_count; i++) {
        g_autofree char *key = object_key(&is->objects[i], by_id);
        struct object_change change = {waiting_claim(waiting, key), &is->objects[i], 0};
        change.fields = change.before ? compare_object(match, change.before, change.after) : 0;
        if (!change.before || change.fields)
            g_array_append_val(alterations->objects, change);
    }
    for (size_t i = 0; i < was->object_count; i++) {
        g_autofree char *key = object_key(&was->objects[i], by_id);
        struct object_change change = {waiting_claim(waiting, key), NULL, 0};
        if (change.before)
            g_array_append_val(alterations->objects, change);
    }
}

static void note_properties(struct alterations *alterations, const char *layer, const char *was,
                            const char *is)
{
    struct property_change change = {layer, was ? was : "{}", is ? is : "{}"};
    if (strcmp(change.before, change.after) != 0)
        g_array_append_val(alterations->properties, change);
}

static void compare_properties(struct alterations *alterations, const struct annotations *was,
                               const struct annotations *is)
{
    note_properties(alterations, NULL, was->properties, is->properties);
    g_autoptr(GHashTable) waiting = waiting_new();
    for (size_t i = 0; i < was->layer_count; i++)
        waiting_add(waiting, was->layers[i].name, &was->layers[i]);
    for (size_t i = 0; i < is->layer_count; i++) {
        const struct layer_note *old = waiting_claim(waiting, is->layers[i].name);
        note_properties(alterations, is->layers[i].name, old ? old->properties : NULL,
                        is->layers[i].properties);
    }
    if (strcmp(was->background, is->background) != 0)
        note_art(alterations, "changed", "background", is->background);
}

void alterations_init(struct alterations *alterations, const struct match *match)
{
    *alterations = (struct alterations){
        .objects = g_array_new(FALSE, FALSE, sizeof(struct object_change)),
        .art = g_array_new(FALSE, FALSE, sizeof(struct art_change)),
        .properties = g_array_new(FALSE, FALSE, sizeof(struct property_change))};
    if (zone_same_shape(match->from, match->to) && match_same_area(match))
        return;

    static const struct annotations none;
    const struct annotations *was = match->from->annotations ? match->from->annotations : &none;
    const struct annotations *is = match->to->annotations ? match->to->annotations : &none;
    compare_art(alterations, match);
    compare_objects(alterations, match, was, is);
    compare_properties(alterations, was, is);
    alterations->kinds = bit_if(!match_same_area(match), ALTERS_SIZE) |
                         bit_if(compare_layers(alterations, match), ALTERS_LAYERS) |
                         bit_if(alterations->objects->len > 0, ALTERS_OBJECTS) |
                         bit_if(alterations->art->len > 0, ALTERS_ART) |
                         bit_if(alterations->properties->len > 0, ALTERS_PROPERTIES);
}

void alterations_clear(struct alterations *alterations)
{
    g_array_unref(alterations->objects);
    g_array_unref(alterations->art);
    g_array_unref(alterations->properties);
}

unsigned alterations_between(const struct zone *before, const struct zone *after)
{
    struct match match;
    struct alterations alterations;
    match_init(&match, before, after);
    alterations_init(&alterations, &match);
    alterations_clear(&alterations);
    match_clear(&match);
    return alterations.kinds;
}
