#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "smith_waterman.cnc.h"

struct fasta {
    char *residues; /* in capitals */
    size_t count, room;
    long line;
};

static bool append(struct fasta *fasta, int residue)
{
    if (fasta->count == fasta->room) {
        char *larger = realloc(fasta->residues, fasta->room = 2 * fasta->room + 4096);
        if (!larger)
            return false;
        fasta->residues = larger;
    }
    fasta->residues[fasta->count++] = (char)toupper(residue);
    return true;
}

/* Reads a file of one sequence, and returns what is wrong with it, or NULL. */
static const char *read_fasta(FILE *file, struct fasta *fasta)
{
    static const unsigned char byte_order_mark[] = {0xEF, 0xBB, 0xBF, 0};
    int c = getc(file);
    for (const unsigned char *mark = byte_order_mark; *mark && c == *mark; mark++)
        c = getc(file);

    bool named = false, in_name = false;
    for (int before = 0; c != EOF; before = c, c = getc(file)) {
        if (c == '\r' || c == '\n') {
            fasta->line += c == '\r' || before != '\r';
            in_name = false;
        } else if (in_name || isspace(c)) {
            continue;
        } else if (c == '>' && !named) {
            named = in_name = true;
        } else if (!named) {
            return "expected '>' and the sequence's name";
        } else if (!isalpha(c) && c != '*') {
            return c == '>' ? "the file must hold only one sequence" : "a residue must be a letter";
        } else if (!append(fasta, c)) {
            return "no memory for the sequence";
        }
    }
    return fasta->residues ? NULL : "there is no sequence";
}

CNC_STEP(load)
{
    const char *path = which == 0 ? query : target;
    FILE *file = fopen(path, "rb");
    if (!file) {
        CNC_FAIL("%s: %s", path, strerror(errno));
        return;
    }
    struct fasta fasta = {.line = 1};
    const char *mistake = read_fasta(file, &fasta);
    if (ferror(file))
        CNC_FAIL("%s: %s", path, strerror(errno));
    else if (mistake)
        CNC_FAIL("%s:%ld: %s", path, fasta.line, mistake);
    else
        memcpy(CNC_PUT_N(sequence, fasta.count, which), fasta.residues, fasta.count);
    *tiles = (int)((fasta.count + size - 1) / size);
    free(fasta.residues);
    fclose(file);
}

/* The graph says all that this step does. */
CNC_STEP(divide)
{
}
