// One scalar step for each element and pass. The first pass makes the data on the device.
$param int n = 100000000, passes = 1;
$param float a = 0.5, b = 1;

[float y : pass, i];

env -> {fill : {0..n}}, {axpy : {0..passes}, {0..n}};

{fill : i} -> [y : 0, i];
{axpy : pass, i} <- [x @ y : pass, i] -> [y : pass+1, i];

[y : passes, n-1] -> env;
