foreach name : ['parse', 'text']
  test(name, executable(name + '_test', name + '_test.c', dependencies: [translator, suite]),
    suite: 'syntax')
endforeach

test('vim', find_program('vim.sh'),
  args: meson.project_source_root() / 'editors' / 'vim',
  suite: 'syntax')
