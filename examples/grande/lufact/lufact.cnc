// Solves Ax = b by Gaussian elimination with partial pivoting, on blocks of whole columns.
// The right-hand side is one more block, so eliminating it is the forward substitution.

$param int n = 500, size = 16;
$require(n > 0 && size > 0, "n and size must be positive");
$let int blocks = (n + size - 1) / size;

[double A[n * (j < blocks ? min(size, n - j * size) : 1)] : k, j];  // block j after k updates
[double LU[n * min(size, n - k * size)] : k];
[int pivots[min(size, n - k * size)] : k];
[double x[n] : k];                                                  // known from block k on

env -> [A : 0, {0..blocks+1}];
env -> {factor : {0..blocks}}, {update : k in {0..blocks}, {k+1..blocks+1}}, {solve : {0..blocks}};

{factor : k} parallel=team;
{factor : k} <- [old @ A : k, k] -> [block @ LU : k] $update(old), [pivots : k];

{update : k, j} parallel=team;
{update : k, j}
    <- [old @ A : k, j], [panel @ LU : k], [pivots : k]
    -> [block @ A : k+1, j] $update(old);

{solve : k} parallel=team;
{solve : k}
    <- [panel @ LU : k], $if (k == blocks-1) { [old @ A : blocks, blocks] } $else { [old @ x : k+1] }
    -> [x : k] $update(old);

[x : 0] -> env;
