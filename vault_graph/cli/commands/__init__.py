"""One module a subcommand: its docstring is the help, with `add_arguments(parser)` and `run(options)`."""
