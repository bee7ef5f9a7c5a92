/* Custom properties, as JSON values of their types. Nothing here refuses a map: a value that is not
 * of its type stays text. */
#ifndef ISOBAKE_FORMATS_TILED_PROPERTIES_H
#define ISOBAKE_FORMATS_TILED_PROPERTIES_H

#include "formats/tiled/element.h"

/* An object (g_free) with sorted keys: the properties in the text `inherited`, then those of
 * `template`, then those of `owner`. Each may be NULL. */
char *properties_text(const char *inherited, const struct element *template,
                      const struct element *owner);
/* Its class, which before and after Tiled 1.9 is called its type. */
const char *class_of(const struct element *element, const char *absent);

#endif
