/* Pictures, as PNG (if built with libpng) or as Netpbm's PGM. */
#ifndef EXAMPLES_RODINIA_SUPPORT_IMAGE_H
#define EXAMPLES_RODINIA_SUPPORT_IMAGE_H

#include "examples/common/arguments.h"

enum palette { GREYS, HEAT };

struct image {
    int rows, columns;
    float *levels; /* from 0, black, to 1 */
};

/* The file's first bytes tell its format. Colours become greys. `levels` is for `free`. */
struct image read_image(const char *path);

/* The value of --image, or NULL. Refuses a name whose format cannot be written. */
const char *take_image_option(struct arguments *args);

/* The name's ending tells the format. A PGM is always grey. */
void write_image(const char *path, struct image image, enum palette palette);

#endif
