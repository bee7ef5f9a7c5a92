/* The plan is fixed, so that the zone reads as designed: the way from the entrance to the arena
 * leads through a hall and over a lake. The seed sizes the rooms, shapes the caves, bends the river
 * and scatters what lies about. */
#include "world/demo.h"

#include <glib.h>
#include <stdlib.h>

#include "world/noise.h"

/* The built-in codes. */
enum tile {
    VOID,
    FLOOR,
    WALL,
    PATH,
    WATER,
    LAVA,
    DOOR,
    BOSS_GATE,
    BRIDGE,
    SHALLOWS,
    PAVING,
    CARPET,
    RUNE,
    RUBBLE,
    MOSS,
    CLIFF,
    PILLAR,
    STAIRS,
    CHEST,
    BRAZIER,
    BOULDER,
    BUSH,
    CRYSTAL,
};

struct plan {
    uint32_t seed;
    uint8_t tiles[DEMO_HEIGHT][DEMO_WIDTH];
};

enum theme { ENTRANCE, HALL, CISTERN, FORGE, CRYPT, TREASURY, SHRINE };

struct room {
    int x, y, reach_x, reach_y; /* its middle, and how far its walls are from there */
    enum theme theme;
};

struct cave {
    int x, y, reach_x, reach_y;
    enum tile pool;   /* in its middle */
    enum tile growth; /* along its edge: BUSH or CRYSTAL */
};

/* Runs along x from the first point, then along y to the second. */
struct corridor {
    struct tile_pos from, to;
};

static const struct room rooms[] = {
    {10, 10, 7, 6, ENTRANCE}, {31, 22, 9, 7, HALL},      {48, 8, 7, 5, CISTERN},
    {86, 27, 8, 6, FORGE},    {109, 36, 6, 5, TREASURY}, {12, 76, 8, 8, CRYPT},
    {31, 52, 6, 6, CISTERN},  {71, 66, 5, 5, SHRINE},    {62, 81, 8, 5, HALL},
};

static const struct cave caves[] = {
    {56, 38, 17, 15, WATER, BUSH},     {11, 38, 10, 14, MOSS, BUSH},
    {103, 12, 15, 10, WATER, CRYSTAL}, {36, 75, 13, 11, MOSS, BUSH},
    {75, 10, 10, 7, LAVA, CRYSTAL},    {90, 42, 12, 6, LAVA, CRYSTAL},
};

static const struct corridor corridors[] = {
    {{10, 10}, {31, 22}}, {{31, 22}, {48, 8}},  {{31, 22}, {31, 52}}, {{31, 38}, {71, 66}},
    {{10, 10}, {10, 38}}, {{10, 38}, {31, 38}}, {{31, 52}, {12, 76}}, {{12, 76}, {48, 81}},
    {{48, 81}, {62, 81}}, {{71, 66}, {62, 81}}, {{71, 38}, {86, 27}}, {{86, 27}, {109, 36}},
    {{48, 8}, {86, 27}},  {{86, 8}, {103, 8}},  {{71, 66}, {80, 66}},
};

static const struct tile_pos entrance = {10, 10};
static const struct tile_pos arena = {97, 66};

enum { ARENA_RADIUS = 16, MOAT_RADIUS = 21 };

static bool inside(int x, int y)
{
    return x > 0 && y > 0 && x < DEMO_WIDTH - 1 && y < DEMO_HEIGHT - 1;
}

/* The zone's outermost tiles stay cliff. */
static void put(struct plan *plan, int x, int y, enum tile tile)
{
    if (inside(x, y))
        plan->tiles[y][x] = tile;
}

/* From -128 to 127, in patches. Each `purpose` has its own. */
static int drift(const struct plan *plan, int purpose, int x, int y, int size)
{
    return noise_smooth(noise_at(plan->seed, purpose, 0), x, y, size, DEMO_WIDTH) - 128;
}

static bool one_in(const struct plan *plan, int x, int y, uint32_t odds)
{
    return noise_at(plan->seed, x, y) % odds == 0;
}

static enum tile cave_tile(const struct plan *plan, const struct cave *cave, int x, int y)
{
    int dx = (x - cave->x) * 100 / cave->reach_x;
    int dy = (y - cave->y) * 100 / cave->reach_y;
    int out = (dx * dx + dy * dy) / 100; /* 0 in the middle, 100 at the edge */
    out += out * drift(plan, 1, x, y, 5) / 256;
    if (out > 100)
        return plan->tiles[y][x];
    if (out < 24)
        return cave->pool == MOSS && one_in(plan, x, y, 14) ? BUSH : cave->pool;
    if (out < 40 && cave->pool != MOSS)
        return cave->pool == WATER ? SHALLOWS : RUBBLE;
    /* Each thing stands on the ground that it is drawn with. */
    if (drift(plan, 2, x, y, 4) + out < 85)
        return one_in(plan, x, y, out > 60 ? 9 : 40) ? BOULDER : FLOOR;
    if (one_in(plan, x, y, 6))
        return cave->growth;
    return cave->growth == BUSH ? MOSS : RUBBLE;
}

static void dig_cave(struct plan *plan, const struct cave *cave)
{
    for (int y = 0; y < DEMO_HEIGHT; y++)
        for (int x = 0; x < DEMO_WIDTH; x++)
            if (abs(x - cave->x) < 2 * cave->reach_x && abs(y - cave->y) < 2 * cave->reach_y)
                put(plan, x, y, cave_tile(plan, cave, x, y));
}

/* Through the lake, from one edge of the zone to the other. */
static void dig_river(struct plan *plan)
{
    for (int y = 0; y < DEMO_HEIGHT; y++) {
        int middle = 63 - y * 2 / 11 + drift(plan, 3, 0, y, 9) / 40;
        for (int dx = -5; dx <= 5; dx++) {
            uint8_t *tile = &plan->tiles[y][middle + dx];
            if (abs(dx) <= 1)
                *tile = WATER;
            else if (abs(dx) == 2 && *tile != WATER)
                *tile = SHALLOWS;
            else if (*tile == CLIFF && abs(dx) * 50 < 190 + drift(plan, 4, middle + dx, y, 4))
                put(plan, middle + dx, y, one_in(plan, dx, y, 9) ? BUSH : MOSS);
        }
    }
}

/* `x` and `y` count from the room's middle, whose row and column stay free for corridors;
 * `to_x` and `to_y` count from its walls. */
static enum tile furnish(enum theme theme, int x, int y, int to_x, int to_y)
{
    int to_wall = MIN(to_x, to_y);
    if (to_x == 1 && to_y == 1)
        return BRAZIER;
    switch (theme) {
    case ENTRANCE:
        return x + y == 0 ? RUNE : x == 3 && y == 3 ? PILLAR : MAX(x, y) <= 1 ? CARPET : PAVING;
    case HALL:
        return y <= 1 ? CARPET : (y == 3 || to_y == 1) && x % 3 == 2 && to_x > 1 ? PILLAR : PAVING;
    case CISTERN:
        return to_wall == 1 || MIN(x, y) == 0 ? PAVING : to_wall == 2 ? SHALLOWS : WATER;
    case FORGE:
        return to_wall == 1 || MIN(x, y) <= 1 || x == 4 ? PAVING : LAVA;
    case CRYPT:
        return x % 3 == 2 && y % 3 == 2 && to_wall > 1 ? (x == y ? CHEST : PILLAR) : PAVING;
    case TREASURY:
        return to_wall == 1 ? (x % 2 || y % 2) && MIN(x, y) > 0 ? CHEST : PAVING : CARPET;
    case SHRINE:
        return x == 2 && y == 2 ? PILLAR : y <= 1 ? CARPET : PAVING;
    }
    return FLOOR;
}

static void build_room(struct plan *plan, const struct room *room)
{
    int reach_x = room->reach_x - one_in(plan, room->x, 0, 2);
    int reach_y = room->reach_y - one_in(plan, 0, room->y, 2);
    for (int y = -reach_y; y <= reach_y; y++) {
        for (int x = -reach_x; x <= reach_x; x++) {
            int to_x = reach_x - abs(x);
            int to_y = reach_y - abs(y);
            put(plan, room->x + x, room->y + y,
                to_x && to_y ? furnish(room->theme, abs(x), abs(y), to_x, to_y) : WALL);
        }
    }
    if (room->theme == ENTRANCE)
        for (int x = -1; x <= 1; x++)
            put(plan, room->x + x, room->y - reach_y + 1, STAIRS);
}

/* An octagon's measure of distance. */
static int arena_distance(int x, int y)
{
    return MAX(MAX(x, y), (x + y) * 5 / 7);
}

static enum tile arena_tile(int x, int y)
{
    int out = arena_distance(x, y);
    /* Two deep where it slants, or its tiles would touch at their corners only. */
    if (out == ARENA_RADIUS || arena_distance(x + 1, y + 1) > ARENA_RADIUS)
        return WALL;
    if (MAX(x, y) == ARENA_RADIUS - 2 && (MIN(x, y) == 2 || MIN(x, y) == 5))
        return BRAZIER;
    if (out == 9 || out == 10)
        return MIN(x, y) <= 1 ? BRIDGE : LAVA;
    if (out == 6 && MIN(x, y) == 3)
        return PILLAR;
    if (out == 0 || (x == 2 && y == 2))
        return RUNE;
    return out <= 3 || (MIN(x, y) <= 1 && out > 10) ? CARPET : PAVING;
}

static void build_arena(struct plan *plan)
{
    for (int y = 0; y < DEMO_HEIGHT; y++) {
        for (int x = 0; x < DEMO_WIDTH; x++) {
            int dx = abs(x - arena.x);
            int dy = abs(y - arena.y);
            int out = arena_distance(dx, dy);
            if (out <= ARENA_RADIUS)
                put(plan, x, y, arena_tile(dx, dy));
            else if (out < MOAT_RADIUS + drift(plan, 5, x, y, 4) / 50)
                put(plan, x, y, LAVA);
        }
    }
    for (int y = -1; y <= 1; y++)
        put(plan, arena.x - ARENA_RADIUS, arena.y + y, BOSS_GATE);
}

/* One step of a corridor: a path with a verge on each side. */
static void pave(struct plan *plan, struct tile_pos at)
{
    uint8_t *middle = &plan->tiles[at.y][at.x];
    if (*middle == PAVING || *middle == CARPET || *middle == RUNE || *middle == DOOR)
        return;
    for (int y = at.y - 1; y <= at.y + 1; y++) {
        for (int x = at.x - 1; x <= at.x + 1; x++) {
            enum tile tile = plan->tiles[y][x];
            if (tile == WATER || tile == SHALLOWS || tile == LAVA)
                put(plan, x, y, BRIDGE);
            else if (tile == CLIFF)
                put(plan, x, y, VOID);
        }
    }
    if (*middle != BRIDGE)
        *middle = *middle == WALL ? DOOR : PATH;
}

static void dig_corridor(struct plan *plan, struct corridor corridor)
{
    struct tile_pos at = corridor.from;
    for (; at.x != corridor.to.x; at.x += at.x < corridor.to.x ? 1 : -1)
        pave(plan, at);
    for (; at.y != corridor.to.y; at.y += at.y < corridor.to.y ? 1 : -1)
        pave(plan, at);
    pave(plan, at);
}

/* The verges were left void, to mark them. Their walls come last, or a crossing corridor would take
 * them for a room's and put a door there. */
static void line_corridors(struct plan *plan)
{
    for (int y = 1; y < DEMO_HEIGHT - 1; y++) {
        for (int x = 1; x < DEMO_WIDTH - 1; x++) {
            if (plan->tiles[y][x] != VOID)
                continue;
            plan->tiles[y][x] = FLOOR;
            for (int i = 0; i < 9; i++)
                if (plan->tiles[y + i / 3 - 1][x + i % 3 - 1] == CLIFF)
                    put(plan, x + i % 3 - 1, y + i / 3 - 1, WALL);
        }
    }
}

static bool is_walkable(enum tile tile)
{
    return tile != WALL && tile != WATER && tile != LAVA && tile < CLIFF;
}

/* Chance cuts off a nook here and there. */
static void fill_unreachable(struct plan *plan)
{
    bool reached[DEMO_HEIGHT][DEMO_WIDTH] = {0};
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(struct tile_pos));
    g_array_append_val(queue, entrance);
    for (guint i = 0; i < queue->len; i++) {
        struct tile_pos at = g_array_index(queue, struct tile_pos, i);
        if (at.x < 0 || at.y < 0 || at.x >= DEMO_WIDTH || at.y >= DEMO_HEIGHT ||
            reached[at.y][at.x] || !is_walkable(plan->tiles[at.y][at.x]))
            continue;
        reached[at.y][at.x] = true;
        struct tile_pos next[] = {
            {at.x - 1, at.y}, {at.x + 1, at.y}, {at.x, at.y - 1}, {at.x, at.y + 1}};
        g_array_append_vals(queue, next, G_N_ELEMENTS(next));
    }
    for (int y = 0; y < DEMO_HEIGHT; y++)
        for (int x = 0; x < DEMO_WIDTH; x++)
            if (!reached[y][x] && is_walkable(plan->tiles[y][x]))
                plan->tiles[y][x] = plan->tiles[y][x] == SHALLOWS ? WATER : CLIFF;
}

static void draw_plan(struct plan *plan)
{
    for (int y = 0; y < DEMO_HEIGHT; y++)
        for (int x = 0; x < DEMO_WIDTH; x++)
            plan->tiles[y][x] = CLIFF;
    for (size_t i = 0; i < G_N_ELEMENTS(caves); i++)
        dig_cave(plan, &caves[i]);
    dig_river(plan);
    build_arena(plan);
    for (size_t i = 0; i < G_N_ELEMENTS(rooms); i++)
        build_room(plan, &rooms[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(corridors); i++)
        dig_corridor(plan, corridors[i]);
    line_corridors(plan);
    fill_unreachable(plan);
}

struct zone *demo_zone(const struct biome *biome, uint32_t seed, struct error *err)
{
    struct plan plan = {.seed = seed};
    draw_plan(&plan);

    struct zone *zone = zone_new_in_biome(DEMO_WIDTH, DEMO_HEIGHT, biome, err);
    if (!zone)
        return NULL;
    for (int y = 0; y < DEMO_HEIGHT; y++)
        for (int x = 0; x < DEMO_WIDTH; x++)
            grid_set(zone_grid_to_write(zone, 0), (struct tile_pos){x, y}, plan.tiles[y][x]);
    if (zone_prepare(zone, err))
        return zone;
    zone_release(zone);
    return NULL;
}
