"""The Python twin of each command, in a module of the command's name, and `Lexicon`."""
