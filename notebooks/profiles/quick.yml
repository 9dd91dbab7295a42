# Every table and figure in minutes, from data that a package index serves. Other profiles extend this one.
# It keeps every value of defaults.yml, which explains them. Add a line such as `seeds: [0, 1, 2, 3, 4]` to change one.
# Its two million words need faster learning than the papers' settings give, so rates and x_max differ from theirs.
