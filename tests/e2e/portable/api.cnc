// Driven by the host program in api.c.
$param int n = 3, width = 2;
$let int total = n * width;
$require(n > 0, "n must be positive");

[float row[width] : i, j];
[float gain : ()];
[int list[<= 4] : i];
[float scaled[width] : i, j];
[int doubled[<= 4] : i];
<go : i>;
<go> :: {twice};

env -> [row : {0..n}, {0..2}], [gain : ()], [list], <go>, {scale : {0..n}, {0..2}};

{scale : i, j} <- [row : i, j], [gain : ()] -> [scaled : i, j];
{twice : i} <- [list : i] -> [doubled : i];

[scaled : {0..n}, {0..2}], [doubled] -> env;
