// Factors a covariance matrix as L times its transpose, tile by tile, and gives the logarithm of
// its determinant. Entry (y, x) is 1 / (1 + |y - x|), with `noise` added on the diagonal.

$param int n = 512, size = 32;
$param double noise = 0.1;
$require(n > 0 && size > 0 && n % size == 0, "size must divide n");
$let int tiles = n / size;

[double A[size * size] : k, i, j];      // tile (i, j) of the lower triangle, after k updates
[double L[size * size] : i, j];
[double log_det : ()] reduce=sum;

env -> {fill : i in {0..tiles}, {0..i+1}},
       {factor : {0..tiles}},
       {solve : k in {0..tiles}, {k+1..tiles}},
       {update : k in {0..tiles}, i in {k+1..tiles}, {k+1..i+1}};

{fill : i, j} parallel=team;
{fill : i, j} -> [tile @ A : 0, i, j];

// With $update, an output starts equal to an input, and takes over its memory when that is safe.
{factor : k} parallel=team;
{factor : k} <- [old @ A : k, k, k] -> [tile @ L : k, k] $update(old), [log_det];

{solve : k, i} parallel=team;
{solve : k, i} <- [old @ A : k, i, k], [diagonal @ L : k, k] -> [tile @ L : i, k] $update(old);

{update : k, i, j} parallel=team;
{update : k, i, j}
    <- [old @ A : k, i, j], [left @ L : i, k], [right @ L : j, k]
    -> [tile @ A : k+1, i, j] $update(old);

[log_det] -> env;
