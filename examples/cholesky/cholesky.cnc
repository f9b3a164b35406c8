// The Cholesky factor of a symmetric positive definite matrix, in square tiles stored by columns.
// Round k factors tile (k, k), solves the rest of its column against it, and takes their products
// from the tiles to the right. The four steps that do so have only native bodies.

$include "matrix.h";
$link "openblas";

$param int n = 4096;
$param int tile = 0;
$param bool generate = false;
$require(n > 0 && n <= 1000000, "n must be from 1 to 1000000");
$require(tile >= 0 && tile <= 16384, "tile must be from 0 to 16384");

// The matrix is extended to whole tiles with the identity.
$let int largest = tile > 0 ? tile : min(2048, max(256, n / 16));
$let int tiles = (n + largest - 1) / largest, size = ((n + tiles - 1) / tiles + 7) / 8 * 8;

[double A[size * size] : k, i, j];                  // after k rounds
[double L[size * size] : i, j];

env -> [A : 0, i in {0..tiles}, {0..i+1}] $when(!generate);
env -> {make : i in {0..tiles}, {0..i+1}} $when(generate),
       {potrf : {0..tiles}},
       {trsm : k in {0..tiles}, {k+1..tiles}},
       {syrk : k in {0..tiles}, {k+1..tiles}},
       {gemm : k in {0..tiles}, i in {k+1..tiles}, {k+1..i}};

// A large tile keeps a core for longer than a GPU takes over the whole matrix, so a trial on the CPU
// would cost more than it could gain.
{make @ CPU=1, GPU=2}, {potrf @ CPU=1, GPU=2}, {trsm @ CPU=1, GPU=2};
{syrk @ CPU=1, GPU=2}, {gemm @ CPU=1, GPU=2};

{make : i, j} parallel=grid(size * size);
{make : i, j} -> [a @ A : 0, i, j];

// What the next diagonal tile waits for comes first, and then the columns from left to right. So
// there is always work from later columns to run beside a factorisation.
{potrf : k} priority=2;
{potrf : k} <- [old @ A : k, k, k] -> [a @ L : k, k] $update(old);

{trsm : k, i} priority=(i == k+1 ? 1 : -k);
{trsm : k, i} <- [diagonal @ L : k, k], [old @ A : k, i, k] -> [a @ L : i, k] $update(old);

{syrk : k, i} priority=(i == k+1 ? 1 : 1 - i);
{syrk : k, i} <- [left @ L : i, k], [old @ A : k, i, i] -> [a @ A : k+1, i, i] $update(old);

{gemm : k, i, j} priority=-j;
{gemm : k, i, j}
    <- [left @ L : i, k], [above @ L : j, k], [old @ A : k, i, j]
    -> [a @ A : k+1, i, j] $update(old);

[L : i in {0..tiles}, {0..i+1}] -> env;
