#include <inttypes.h>

#include "crypt.cnc.h"
#include "examples/grande/crypt/problem.h"

static const char usage[] =
    "Usage: crypt [SIZE] [OPTIONS]\n"
    "Encrypts a text and decrypts it, and prints the ciphertext's first block and CRC-32.\n"
    "\n"
    "  SIZE            A (3,000,000 bytes; the default), B (20,000,000), C (50,000,000) or a\n"
    "                  number, which is rounded up to whole 8-byte blocks\n"
    "  --standard      true IDEA. The suite's variant rotates its key the other way and "
    "mishandles\n"
    "                  zeros, so about 1 random block in 4,000 does not decrypt\n"
    "  --seed=N        a random text, instead of the suite's, which repeats every 256 bytes\n";

enum { KEY_SEED = 136506717 };

static const int sizes[] = {3000000, 20000000, 50000000};

/* The ciphertext of the suite's key and text: in the variant, and then in true IDEA. */
static const uint32_t known_crc[2][SUITE_SIZES] = {{0xabed2ebc, 0x0e9c0e47, 0xa464c727},
                                                   {0xbf20e52f, 0xa0786e01, 0xe3d2612a}};

/* ---- The key and the text ---- */

static void make_encryption_keys(uint16_t *z, bool standard)
{
    struct random random = seed_random(KEY_SEED);
    for (int i = 0; i < 8; i++)
        z[i] = (uint16_t)next_int(&random);
    for (int i = 8; i < SUBKEYS; i++) {
        const uint16_t *before = z + i / 8 * 8 - 8;
        const unsigned a = before[(i + 1) % 8], b = before[(i + 2) % 8];
        z[i] = (uint16_t)(standard ? a << 9 | b >> 7 : a >> 9 | b << 7);
    }
}

/* Modulo the prime 65537, which makes it x to the power of 65535. */
static uint16_t inverse(uint64_t x)
{
    uint64_t power = 1;
    for (int bit = 0; bit < 16; bit++)
        power = power * power * x % 65537;
    return (uint16_t)power;
}

static void make_decryption_keys(uint16_t *out, const uint16_t *z)
{
    for (int group = 0; group <= 8; group++) {
        const uint16_t *in = z + 48 - 6 * group;
        const int swapped = group > 0 && group < 8;
        *out++ = inverse(in[0]);
        *out++ = (uint16_t)-in[1 + swapped];
        *out++ = (uint16_t)-in[2 - swapped];
        *out++ = inverse(in[3]);
        if (group < 8) {
            *out++ = in[-2];
            *out++ = in[-1];
        }
    }
}

/* A negative seed gives the suite's. */
static uint64_t *make_text(int blocks, int64_t seed)
{
    struct random random = seed_random(seed);
    uint64_t *text = allocate_zeroed(blocks, sizeof *text);
    for (int64_t i = 0; i < 8 * (int64_t)blocks; i++)
        text[i / 8] |= (uint64_t)(uint8_t)(seed < 0 ? i : next_int(&random)) << i % 8 * 8;
    return text;
}

/* ---- Solving and checking ---- */

static void solve_graph(const struct problem *problem, void *result)
{
    uint64_t *cipher = result, *recovered = cipher + problem->blocks;
    const crypt_params params = {.blocks = problem->blocks, .standard = problem->standard};
    CREATE_GRAPH(crypt, g, &params);
    crypt_put_subkeys(g, ENCRYPT, problem->subkeys[ENCRYPT]);
    crypt_put_subkeys(g, DECRYPT, problem->subkeys[DECRYPT]);
    crypt_lend_range_plain(g, 0, params.blocks, problem->plain);
    crypt_await_range_cipher(g, 0, params.blocks, cipher);
    crypt_await_range_recovered(g, 0, params.blocks, recovered);
    RUN_GRAPH(crypt, g);
    MUST(crypt, g, crypt_get_range_cipher(g, 0, params.blocks, cipher));
    MUST(crypt, g, crypt_get_range_recovered(g, 0, params.blocks, recovered));
    crypt_destroy(g);
}

/* As zlib computes it. */
static uint32_t crc32_of(const uint64_t *text, int blocks)
{
    uint64_t crc = UINT32_MAX;
    for (int b = 0; b < blocks; b++) {
        crc ^= text[b];
        for (int bit = 0; bit < 64; bit++)
            crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
    }
    return (uint32_t)~crc;
}

static void compare(const struct problem *problem, const void *result, const void *expected)
{
    expect_bytes("byte", result, expected, 2 * sizeof(uint64_t) * problem->blocks);
}

static void validate(const struct problem *problem, const void *result)
{
    const uint64_t *cipher = result, *recovered = cipher + problem->blocks;
    if (problem->standard || problem->suite_text)
        expect_bytes("decrypted byte", (const uint8_t *)recovered, (const uint8_t *)problem->plain,
                     sizeof(uint64_t) * problem->blocks);
    const int size = suite_size(sizes, 8 * problem->blocks);
    if (size >= 0 && problem->suite_text)
        expect_equal("the ciphertext's CRC-32", crc32_of(cipher, problem->blocks),
                     known_crc[problem->standard][size]);
}

int main(int argc, char **argv)
{
    struct arguments args = {argc, argv};
    take_common_options(&args, usage);
    const int64_t seed = take_integer_option(&args, "--seed", 0, INT64_MAX, -1);
    struct problem problem = {.standard = take_flag(&args, "--standard"), .suite_text = seed < 0};
    problem.blocks = (take_size(&args, sizes, INT_MAX - 7) + 7) / 8;
    make_encryption_keys(problem.subkeys[ENCRYPT], problem.standard);
    make_decryption_keys(problem.subkeys[DECRYPT], problem.subkeys[ENCRYPT]);
    problem.plain = make_text(problem.blocks, seed);

    const struct solvers solvers = {.graph = solve_graph,
                                    .openmp = solve_openmp,
                                    .serial = solve_serial,
                                    .compare = compare,
                                    .validate = validate};
    uint64_t *cipher = solve(&solvers, &problem, 2 * (size_t)problem.blocks, sizeof *cipher);
    printf("first ");
    for (int byte = 0; byte < 8; byte++)
        printf("%02x", (uint8_t)(cipher[0] >> 8 * byte));
    printf("\ncrc32 %08" PRIx32 "\n", crc32_of(cipher, problem.blocks));
    free(cipher);
    free(problem.plain);
    return EXIT_SUCCESS;
}
