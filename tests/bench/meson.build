subdir('scheduling')
