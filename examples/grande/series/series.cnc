// The first Fourier coefficients of (x + 1)^x on [0, 2]. Each pair is a step of its own.

$param int count = 10000;

[double a : n];
[double b : n];

env -> {integrate : {0..count}};

{integrate : n} -> [a : n], [b : n];

[a], [b] -> env;
