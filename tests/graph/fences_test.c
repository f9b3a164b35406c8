/* Every `cnc` fence in the Markdown files of the folder that PAGES names is a valid graph. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/graph/reading.h"
#include "tests/suite.h"
#include "translator/base/writer.h"

static struct arena arena;
static LIST(const struct source *) fences;

static void add_fences(const char *path)
{
    static const char opening[] = "\n```cnc\n";
    const struct source *page = source_read(&arena, path);
    if (!page) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    for (const char *at = page->text; (at = strstr(at, opening));) {
        at += strlen(opening);
        const char *end = strstr(at, "\n```");
        size_t length = end ? (size_t)(end - at) : strlen(at);

        /* Blank lines in front give diagnostics the page's line numbers. */
        int offset = (int)(at - page->text);
        struct writer w = {.arena = &arena};
        for (int i = 1; i < span_position((struct span){page, offset, offset}).line; i++)
            blank_line(&w);
        write_text(&w, at, length);
        PUSH(&arena, fences, source_from_text(&arena, path, w.text));
    }
}

START_TEST(fence_is_a_valid_graph)
{
    ck_assert_int_lt(_i, fences.count);
    struct reading reading = read_source(&arena, fences.at[_i]);
    ck_assert_msg(reading.graph, "%.1000s", reading.report);
}
END_TEST

Suite *test_suite(void)
{
    const char *folder = getenv("PAGES");
    glob_t pages;
    if (folder && chdir(folder) == 0 && glob("*.md", 0, NULL, &pages) == 0) {
        for (size_t i = 0; i < pages.gl_pathc; i++)
            add_fences(pages.gl_pathv[i]);
        globfree(&pages);
    }

    Suite *suite = suite_create("fences");
    TCase *tcase = tcase_create("fences");
    tcase_add_loop_test(tcase, fence_is_a_valid_graph, 0, fences.count ? fences.count : 1);
    suite_add_tcase(suite, tcase);
    return suite;
}
