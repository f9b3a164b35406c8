subdir('ranks')
subdir('scheduling')
subdir('suite')
