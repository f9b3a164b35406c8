// A CUDA kernel that was written before the graph, as the native body of a step.

$param int blocks = 8, size = 100000;
$param float scale = 2;
$require(blocks > 0 && size > 0, "blocks and size must be positive");

[float x[size] : b];
[float y[size] : b];
[float z[size] : b];
[double total : ()] reduce=sum;

<go : b>;
env -> <go : {0..blocks}>;
<go> :: {fill}, {saxpy}, {add};

{fill : b} parallel=grid(size);
{fill : b} -> [x : b], [y : b];

{saxpy : b} <- [x : b], [y : b] -> [z : b] $update(y);

{add : b} parallel=team;
{add : b} <- [z : b] -> [total];

[total : ()] -> env;
