"""`python -m lexicon`."""

from lexicon.cli import main

main()
