/* Numbers and strings as text, for a type that is known only at run time. The host's locale makes
 * no difference. */
#ifndef RUNTIME_BASE_VALUES_H
#define RUNTIME_BASE_VALUES_H

#include <stdio.h>

#include "cnc/glue.h"

/* False, with `value` unchanged, unless all of `text` is a value that the type can hold. A string
 * is not copied. */
bool cnc_parse_value(cnc_data_type type, const char *text, void *value);

/* What cnc_parse_value accepts: "an integer from 0 to 255". Returns `text`. */
const char *cnc_describe_type(cnc_data_type type, char *text, size_t size);

/* With enough digits to read back the same. An opaque value is its bytes in hexadecimal. */
void cnc_print_value(FILE *out, cnc_data_type type, const void *value);

/* The low `size` bytes of `bits`, as an aligned integer of that size. */
void cnc_store_integer(void *value, size_t size, uint64_t bits);
uint64_t cnc_load_integer(const void *value, size_t size);

/* fprintf with a decimal point. */
void cnc_print(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* `text` as a JSON string, quotes included. */
void cnc_print_json_string(FILE *out, const char *text);

#endif
