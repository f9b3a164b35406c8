// Gives back what it is given. `use` chooses which collection the host must put.
$param int use = 0;

[double single : ()];
[int grid : i, j];
[float rows[3] : i];
[int lower : i, j];
[int growing[i + 1] : i];
[int some[<= 3] : i];

env -> [single : ()] $when(use == 1);
env -> [grid : {1..3}, {-1..2}] $when(use == 2);
env -> [rows : {0..2}] $when(use == 3);
env -> [lower : 2, {0..3}] $when(use == 4), [lower : i in {0..3}, {0..i + 1}] $when(use == 4);
env -> [growing : {0..3}] $when(use == 5);
env -> [some : {0..2}] $when(use == 6);

[single], [grid], [rows], [lower], [growing], [some] -> env;
