// Its one step has a native body.
$param int n = 1;
[int y : ()];
env -> {twice : ()};
{twice : ()} -> [y : ()];
[y] -> env;
