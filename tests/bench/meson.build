subdir('gpu')
subdir('ranks')
subdir('scheduling')
subdir('suite')
