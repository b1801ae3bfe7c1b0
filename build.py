"""Build the reference lexicon, or a lexicon of the paths given. The options are those of `lexicon build`."""

import sys

from lexicon.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "build")
    main()
