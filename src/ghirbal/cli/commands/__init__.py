"""Each command's name and options. A command imports its work when it runs, so that --help is instant."""
