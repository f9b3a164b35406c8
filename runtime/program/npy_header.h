/* The start of a NumPy .npy file, versions 1 to 3: a signature, and then a Python dictionary that
 * describes the bytes after it. */
#ifndef RUNTIME_PROGRAM_NPY_HEADER_H
#define RUNTIME_PROGRAM_NPY_HEADER_H

#include "runtime/program/array.h"

typedef struct cnc_npy_header {
    char code;    /* NumPy's letter for the kind of element; 'V' for a structure too */
    size_t size;  /* of an element; 0 if the header does not say, as for a structure */
    bool swapped; /* its byte order is not this machine's */
    bool fortran_order;
    cnc_extents shape;
    size_t bytes; /* before the data */
} cnc_npy_header;

bool cnc_is_npy(const char *bytes, size_t size);

cnc_status cnc_npy_parse_header(cnc_npy_header *header, const char *bytes, size_t size,
                                cnc_error *err);

/* For elements in C order. A type that is not a number is written as raw bytes. */
void cnc_npy_write_header(FILE *out, cnc_data_type type, const cnc_extents *shape);

/* NumPy's letter for the type. */
char cnc_npy_code(cnc_data_type type);

#endif
