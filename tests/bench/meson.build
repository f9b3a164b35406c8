subdir('scheduling')
subdir('suite')
