/* The numbers of a data file, in the type that the graph wants, and the readers that make them.
 *
 * A number is converted only if nothing is lost, except that text is rounded to a floating type. */
#ifndef RUNTIME_PROGRAM_ARRAY_H
#define RUNTIME_PROGRAM_ARRAY_H

#include <stdio.h>

#include "cnc/glue.h"
#include "runtime/base/error.h"

enum { CNC_MAX_DIMENSIONS = 64 };

typedef struct cnc_extents {
    int count;
    int64_t at[CNC_MAX_DIMENSIONS];
} cnc_extents;

/* Zeroed, it is empty. */
typedef struct cnc_array {
    cnc_extents shape; /* of text: its rows and columns or, if rows differ, just `count` */
    int64_t count;
    char *data;   /* in C order */
    void *memory; /* that `data` lies in, unless it lies in the file's bytes */

    bool is_text;
    int64_t rows, *row_lengths;
    int64_t doubtful_line; /* the first with a comma that could be a decimal one; or 0 */
} cnc_array;

void cnc_array_release(cnc_array *array);

/* Each takes a whole file, aligned to 16 bytes, which must outlast the array. The array starts
 * zeroed, and must be released even after a failure. */
cnc_status cnc_read_npy(cnc_array *array, cnc_data_type type, char *bytes, size_t size,
                        cnc_error *err);
cnc_status cnc_read_text(cnc_array *array, cnc_data_type type, char *bytes, size_t size,
                         cnc_error *err);

/* False if `type` cannot hold exactly that number. */
bool cnc_store_exactly(cnc_data_type type, long double number, void *value);

/* Of the extents from `first` on; or -1, if that overflows. */
int64_t cnc_product(const cnc_extents *shape, int first);

/* Without the extents that are 1. */
cnc_extents cnc_squeeze(const cnc_extents *shape);

/* As NumPy writes it: (), (3,), (3, 4). */
typedef struct cnc_shape_text {
    char text[22 * CNC_MAX_DIMENSIONS];
} cnc_shape_text;

cnc_shape_text cnc_show_shape(const cnc_extents *shape);

#endif
