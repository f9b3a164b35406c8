headers = files('checked.h', 'cnc.h', 'glue.h', 'portable.h', 'step.h')
install_headers(headers, subdir: 'cnc')
