// Needleman-Wunsch alignment: a wavefront over the tiles of the score matrix, which is never
// stored. A tile passes on only its bottom row and its right column.

$param int n = 2048, penalty = 10;
$param int tile = 512;
$tune tile in {64, 128, 256, 512, 1024};
$require(n > 0 && tile > 0, "n and tile must be positive");

// Steps work on blocks of 4 by 4.
$let int blocks = (min(tile, n) + 3) / 4, size = 4 * blocks, tiles = (n + size - 1) / size;

[uint8_t down[min(size, n - i * size)] : i];        // the two sequences
[uint8_t across[min(size, n - j * size)] : j];
[int bottom[1 + size] : i, j];                      // from the corner that is left of the tile
[int right[size] : i, j];
[int64_t total : i, j];                             // of the cells of tiles (i, 0) to (i, j)

env -> [down : {0..tiles}], [across : {0..tiles}], {align : {0..tiles}, {0..tiles}};

{align : i, j} parallel=team, threads=min(blocks, 256), shared=16 * size + 12 * blocks + 400;
{align : i, j}
    <- [down : i], [across : j], [above @ bottom : i-1, j] $when(i > 0),
       [left @ right : i, j-1] $when(j > 0), [so_far @ total : i, j-1] $when(j > 0)
    -> [bottom : i, j], [right : i, j], [total : i, j];

[bottom : tiles-1, {0..tiles}], [total : {0..tiles}, tiles-1] -> env;
