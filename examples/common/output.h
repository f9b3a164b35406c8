/* Result files that appear whole or not at all: each is written under another name, and takes its
 * own when it is closed. A device or a pipe is written directly. */
#ifndef EXAMPLES_COMMON_OUTPUT_H
#define EXAMPLES_COMMON_OUTPUT_H

#include <stdio.h>

/* Only one is open at a time. If the program exits before closing it, it is removed. */
FILE *open_output(const char *path);
void close_output(FILE *file);

#endif
