/* A failure on its way up to the host: a status, and a message for a person. */
#ifndef RUNTIME_BASE_ERROR_H
#define RUNTIME_BASE_ERROR_H

#include <stdarg.h>

#include "cnc/cnc.h"

#define CNC_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* Room for a stall report or a compiler's first errors. Longer text is cut. */
enum { CNC_MESSAGE_BYTES = 8192 };

typedef struct cnc_error {
    cnc_status status;
    char message[CNC_MESSAGE_BYTES];
} cnc_error;

/* Sets `err` and returns `status`. */
cnc_status cnc_fail(cnc_error *err, cnc_status status, const char *format, ...) CNC_PRINTF(3, 4);

/* Adds to the end of the message. */
void cnc_explain(cnc_error *err, const char *format, ...) CNC_PRINTF(2, 3);
void cnc_vexplain(cnc_error *err, const char *format, va_list args) CNC_PRINTF(2, 0);

#endif
