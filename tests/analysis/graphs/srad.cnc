$param int ni = 8, nj = 8, region = 2, steps = 10;
[float image[256] : t, i, j];
[float coef[256] : t, i, j];
[double sums[2] : t] reduce=sum;
[float q : t];
env -> [image : 0, {0..ni}, {0..nj}];
env -> {stat : {0..steps}, {0..min(region, ni)}, {0..min(region, nj)}}, {scale : {0..steps}};
env -> {diffuse : {0..steps}, {0..ni}, {0..nj}}, {update : {0..steps}, {0..ni}, {0..nj}};
{stat : t, i, j} <- [image : t, i, j] -> [sums : t];
{scale : t} <- [sums : t] -> [q : t];
{diffuse : t, i, j}
    <- [q : t], [here @ image : t, i, j],
       [north @ image : t, i-1, j] $when(i > 0), [south @ image : t, i+1, j] $when(i < ni-1),
       [west @ image : t, i, j-1] $when(j > 0), [east @ image : t, i, j+1] $when(j < nj-1)
    -> [coef : t, i, j];
{update : t, i, j}
    <- [here @ image : t, i, j],
       [north @ image : t, i-1, j] $when(i > 0), [south @ image : t, i+1, j] $when(i < ni-1),
       [west @ image : t, i, j-1] $when(j > 0), [east @ image : t, i, j+1] $when(j < nj-1),
       [c @ coef : t, i, j], [cs @ coef : t, min(i+1, ni-1), j], [ce @ coef : t, i, min(j+1, nj-1)]
    -> [out @ image : t+1, i, j];
[image : steps, {0..ni}, {0..nj}] -> env;
