// The score of the best local alignment of two sequences, each in a FASTA file:
//
//     cnc run smith_waterman.cnc --query=query.fasta --target=target.fasta
//
// The score matrix is a wavefront of tiles, and only their edges are ever stored.

$param string query, target;
$param int match = 2, mismatch = -1, gap = -2;
$param int size = 64;
$require(size > 0, "size must be positive");

[char sequence[] : which];              // 0 is the query, and 1 the target
[int tiles : which];                    // that cover it
[int bottom[1 + size] : i, j] zeroed;   // a tile's last row, after the cell to the left of it
[int side[size] : i, j] zeroed;         // its last column
[int score : ()] reduce=max;

env -> (load : {0..2}), (divide : ());

(load : which) -> [sequence], [tiles : which];

// The files decide how many tiles there are.
(divide : ())
    <- [rows @ tiles : 0], [columns @ tiles : 1]
    -> {align : {0..rows}, {0..columns}};

// `row` and `column` start as the neighbours' edges, or as zeros where there is no neighbour.
{align : i, j}
    <- [a @ sequence : 0], [b @ sequence : 1],
       [above @ bottom : i-1, j] $when(i > 0),
       [left @ side : i, j-1] $when(j > 0)
    -> [row @ bottom : i, j] $update(above), [column @ side : i, j] $update(left), [score];

[score] -> env;
