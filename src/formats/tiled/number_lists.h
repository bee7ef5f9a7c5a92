/* JSON whose long lists of numbers stay text: as a value of Jansson's, a cell would take some 50
 * bytes. In the tree, every list of whole numbers is a list of one: the place in the text where the
 * real one starts. As none is left as it was, nothing that a user writes can be taken for such a
 * stand-in. */
#ifndef ISOBAKE_FORMATS_TILED_NUMBER_LISTS_H
#define ISOBAKE_FORMATS_TILED_NUMBER_LISTS_H

#include "base/bytes.h"
#include "formats/tiled/element.h"

/* `budget` is for elements; each list takes a little of it. */
json_t *number_lists_parse(const struct bytes *text, size_t *budget, struct error *err);
/* What a value of that tree has between its brackets, or NULL if it is no such list. */
const char *number_list_text(const json_t *value, const struct bytes *text, size_t *size);

/* Adds a list to `text`, a copy of what was parsed, and gives its stand-in. */
json_t *number_list_new(GString *text, const char *numbers);
/* The tree as JSON again. */
struct bytes *number_lists_dump(const json_t *tree, const GString *text);

#endif
