autocmd BufNewFile,BufRead *.cnc,*.cnct set filetype=cnc
